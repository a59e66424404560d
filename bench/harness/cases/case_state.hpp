// What stands behind a Case during one pass: its inputs, what the variant has set, and its result.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "cases/axes.hpp"
#include "cases/pass.hpp"
#include "measure/workload.hpp"

namespace warpwatch::harness {

// Not a std::exception, so that it passes through the handlers in a user's variant.
struct Interrupted {};

// How a running case keeps in touch with whatever asked for it.
struct Hooks {
  std::function<void()> before_sample;    // may throw Interrupted
  std::function<void()> wait_for_turn{};  // only for Share::in_turns
};

struct CaseState {
  CaseState(const CaseSpec& spec, Testbed* testbed, const PassRequest& request, const Hooks& hooks)
      : spec(spec), testbed(testbed), request(request), hooks(hooks) {}

  const CaseSpec& spec;
  Testbed* testbed;  // null for a CPU variant
  const PassRequest& request;
  const Hooks& hooks;

  Workload workload;
  bool inspect = true;
  std::map<std::string, Rate> rates;
  std::map<std::string, double> counters;
  Tracer tracer;

  bool time_was_called = false;
  double free_gpu_bytes_while_timing = 0;
  std::optional<Timing> timing;
  std::optional<Timeline> timeline;
};

}  // namespace warpwatch::harness
