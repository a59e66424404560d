// What stands behind a Case during one pass: its inputs, what the variant has set, and its result.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/answer.hpp"
#include "cases/axes.hpp"
#include "cases/pass.hpp"
#include "measure/testbed.hpp"
#include "measure/workload.hpp"

namespace warpwatch::harness {

// Not a std::exception, so that it passes through the handlers in a user's variant.
struct Interrupted {};

// How a running case keeps in touch with whatever asked for it.
struct Hooks {
  std::function<void()> before_sample;    // may throw Interrupted
  std::function<void()> wait_for_turn{};  // only for Share::in_turns

  // Many programs exit on any CUDA error, and an inspection can make errors of calls that are
  // right. If the process ends from here on, set the case up again with this as its known obstacle.
  std::function<void(Obstacle)> before_inspection = [](Obstacle) {};
};

struct CaseState {
  CaseState(const CaseSpec& spec, Testbed* testbed, const PassRequest& request, const Hooks& hooks)
      : spec(spec), testbed(testbed), request(request), hooks(hooks) {}

  const CaseSpec& spec;
  Testbed* testbed;  // null for a CPU variant
  const PassRequest& request;
  const Hooks& hooks;

  // For a visit that wants something else of the body than its time. time() returns its result.
  std::function<Nanoseconds(const Workload&)> in_place_of_sampling;
  [[nodiscard]] bool gives_a_reading() const { return !request.profile && !in_place_of_sampling; }

  // In a group with a reference, every other variant has one of these two.
  const Answer* answer = nullptr;
  std::string why_unchecked;

  std::uint64_t inputs = 0;
  std::vector<Output> outputs;
  std::vector<Body> resets;
  std::vector<std::function<void()>> checks;
  std::shared_ptr<Laps> laps = std::make_shared<Laps>();
  bool inspect = true;
  std::map<std::string, Rate> rates;
  std::string math_type;  // of the rate "flops"
  std::map<std::string, double> counters;
  Tracer tracer;

  bool time_was_called = false;
  double free_gpu_bytes_while_timing = 0;
  std::optional<Timing> timing;
  std::optional<Timeline> timeline;
  std::optional<Obstacle> found_by_capture;
  std::vector<KernelFacts> kernels;

  [[nodiscard]] bool capture_found_obstacle() const {
    return found_by_capture.value_or(Obstacle::none) != Obstacle::none;
  }
};

}  // namespace warpwatch::harness
