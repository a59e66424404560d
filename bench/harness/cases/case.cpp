#include <nvtx3/nvToolsExt.h>

#include <cmath>
#include <utility>
#include <warpwatch/case.hpp>

#include "cases/case_state.hpp"
#include "cases/row.hpp"
#include "measure/measurement.hpp"
#include "text/text.hpp"

namespace warpwatch {
namespace harness {
namespace {

constexpr std::chrono::milliseconds turn_length(1);

Testbed& testbed_of(const CaseState& state) {
  if (state.testbed != nullptr) return *state.testbed;
  throw std::logic_error("a cpu_variant has no GPU; register it with variant()");
}

void require_before_time(const CaseState& state, const char* call) {
  if (state.time_was_called) throw std::logic_error(formatted("call {} before time()", call));
}

// Returns the settings for the case's own measurement.
Settings begin_timing(CaseState& state) {
  if (std::exchange(state.time_was_called, true)) {
    throw std::logic_error("a variant calls time() once; use measure(), or another variant");
  }
  if (state.testbed != nullptr) state.free_gpu_bytes_while_timing = free_gpu_bytes();
  const SamplingRequest& sampling = state.request.sampling;
  // A second for each case is too much for every pass, for a diff's rounds, for a count of
  // samples, or for a search among settings.
  const bool has_time = sampling.is_first_pass && sampling.share != Share::in_turns &&
                        !sampling.count && !state.spec.group->has_tunable();
  return {.clock = state.spec.variant.clock,
          .cold = state.spec.is_cold(),
          .inspect = state.inspect,
          .as_graph = state.spec.variant.replays_graph,
          .sampling = sampling,
          .sustained = state.spec.is_sustained(),
          .sustain_if_heavy = has_time && state.spec.axis("sustained") == nullptr,
          .known_obstacle = state.request.known_obstacle,
          .before_sample = state.hooks.before_sample};
}

// It refers to the resets and checks, because a copy would also copy what they have captured.
Workload workload_of(const CaseState& state) {
  Workload workload{.laps = state.laps};
  if (!state.resets.empty()) {
    workload.reset = [&state](cudaStream_t stream) {
      for (const Body& reset : state.resets) reset(stream);
    };
  }
  workload.check = [&state] {
    for (const auto& check : state.checks) check();
    if (state.answer != nullptr) state.answer->check(state.outputs);
  };
  return workload;
}

// The set-up and the last check get turns of their own, so that samples alternate only with the
// other side's samples.
void sample_in_turns(Measurement& measurement, const Hooks& hooks) {
  for (hooks.wait_for_turn(); !measurement.has_enough(); hooks.wait_for_turn()) {
    measurement.take_turn(turn_length);
  }
}

Nanoseconds finish_timing(Measurement& measurement, CaseState& state) {
  if (state.request.sampling.share == Share::in_turns) sample_in_turns(measurement, state.hooks);
  const Timing& timing = state.timing.emplace(measurement.finish());
  for (const auto& [name, lap_ns] : timing.laps_ns) Case(state).counter(name, lap_ns);
  return Nanoseconds(timing.time.centre);
}

Rate make_rate(double count, double peak_per_second) {
  if (count >= 0 && peak_per_second >= 0 && std::isfinite(count + peak_per_second)) {
    return {count, peak_per_second};
  }
  throw std::logic_error(
      "bytes(), items() and flops() take finite counts from 0; check for an overflow");
}

void run_for_profiler(Measurement& measurement, const CaseState& state) {
  measurement.run_once([&](const Body& body, cudaStream_t stream) {
    // A start/end range, unlike push/pop, also covers what other threads launch.
    const nvtxRangeId_t range = nvtxRangeStartA(state.spec.name.c_str());
    body(stream);
    if (state.testbed != nullptr) wait_for_gpu();
    nvtxRangeEnd(range);
  });
}

void record_timeline(Measurement& measurement, CaseState& state) {
  // Twice, because the first recording is slowed by creating the events.
  for (int i = 0; i < 2; ++i) {
    measurement.run_once([&](const Body& body, cudaStream_t stream) {
      state.timeline = state.tracer.record(body, stream);
    });
  }
  state.timeline->case_name = state.spec.row_name();
}

}  // namespace
}  // namespace harness

using namespace harness;
using namespace std::chrono_literals;

Case::Case(CaseState& state) : Combination(state.spec), state_(state) {}

const Gpu& Case::gpu() const { return testbed_of(state_).gpu; }

cudaStream_t Case::stream() const { return testbed_of(state_).instruments.stream(); }

std::uint64_t Case::next_seed() { return ++state_.inputs; }

void Case::output(const Elements& elements, std::optional<Tolerance> tolerance) {
  require_before_time(state_, "output()");
  state_.outputs.push_back({elements, tolerance});
}

void Case::bytes(double count, double peak_per_second) {
  state_.rates["bytes"] = make_rate(count, peak_per_second);
}

void Case::items(double count, double peak_per_second) {
  state_.rates["items"] = make_rate(count, peak_per_second);
}

void Case::flops(double count, std::string type) {
  const auto* of_axis = std::get_if<std::string>(state_.spec.axis(type_axis));
  if (type.empty()) type = of_axis != nullptr ? *of_axis : "f32";
  state_.rates["flops"] = make_rate(count, 0);
  state_.math_type = std::move(type);
}

void Case::reset(Body reset) {
  require_before_time(state_, "reset()");
  if (reset) state_.resets.push_back(std::move(reset));
}

void Case::set_check(std::function<void()> check) {
  require_before_time(state_, "check()");
  state_.checks.push_back(std::move(check));
}

void Case::skip_inspection() {
  require_before_time(state_, "skip_inspection()");
  state_.inspect = false;
}

Nanoseconds Case::time(const Body& body) {
  const Settings settings = begin_timing(state_);
  Workload workload = workload_of(state_);
  workload.body = body;
  if (state_.in_place_of_sampling) return state_.in_place_of_sampling(workload);
  Measurement measurement(state_.testbed, std::move(workload), settings);
  if (state_.request.profile) {
    run_for_profiler(measurement, state_);
    return {};
  }
  const Nanoseconds time = finish_timing(measurement, state_);
  if (state_.request.record_timeline && state_.tracer.saw_activity() && !settings.as_graph) {
    record_timeline(measurement, state_);
  }
  if (measurement.needs_capture()) {
    state_.hooks.before_inspection(Obstacle::not_capturable);
    state_.found_by_capture = measurement.inspect_by_capture();
  }
  state_.kernels = measurement.kernels();
  return time;
}

Nanoseconds Case::time_reported(int samples, const std::function<Nanoseconds()>& take_sample) {
  if (state_.in_place_of_sampling) return time([&](cudaStream_t) { take_sample(); });
  Settings settings = begin_timing(state_);
  if (settings.clock != Clock::host || samples < 1) {
    throw std::logic_error("time_reported() needs Clock::host and at least one sample");
  }
  if (state_.request.profile) settings.sampling = {.count = 1};
  if (!settings.sampling.is_fixed()) {
    settings.sampling.count = (samples - 1) / state_.request.passes_in_result + 1;
  }
  Workload workload = workload_of(state_);
  workload.self_timed = take_sample;
  Measurement measurement(state_.testbed, std::move(workload), settings);
  return finish_timing(measurement, state_);
}

Nanoseconds Case::measure(Clock clock, const Body& body) const {
  if (!state_.gives_a_reading()) return {};
  const bool is_whole = state_.request.sampling.share == Share::whole;
  const SamplingRequest sampling{.time = is_whole ? 3ms : 1ms,
                                 .share = is_whole ? Share::whole : Share::one_pass,
                                 .is_first_pass = false};
  Measurement measurement(state_.testbed, {.body = body},
                          {.clock = clock,
                           .inspect = false,
                           .sampling = sampling,
                           .before_sample = state_.hooks.before_sample});
  return Nanoseconds(measurement.finish().time.centre);
}

void Case::counter(const std::string& name, double value) {
  require_free_counter_name(name);
  if (!state_.gives_a_reading()) return;
  if (!std::isfinite(value)) {
    throw std::logic_error(formatted(
        "the counter {} is not a finite number; look for a division by 0", in_quotes(name)));
  }
  state_.counters[name] = value;
}

void Case::lap(std::string_view name) { state_.laps->end_lap(name); }

void Case::begin_activity(cudaStream_t stream, std::string_view name, Sharing sharing) {
  state_.tracer.begin(stream, name, sharing);
}

void Case::end_activity(cudaStream_t stream) { state_.tracer.end(stream); }

}  // namespace warpwatch
