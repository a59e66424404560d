// What a run and its worker say to each other:
//
//   Briefing  ->                 once
//   Go        ->                 when the worker before it is gone
//             <-  Greeting
//   Job       ->                 for each case
//             <-  Report         `alive` now and then; `wants_turn`, answered by Go; `inspects`;
//                                then `done`
//   (no more) ->
//             <-  Report         `left`, when its exit handlers have run
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "cases/runner.hpp"

namespace warpwatch::harness {

struct Briefing {
  AxisFlags axes;
  std::vector<std::string> case_names;
  std::optional<int> gpu;
  Nanoseconds timeout{};
};

struct Greeting {
  std::string refusal;  // why this process cannot run the cases
  Opening opening;
};

struct Job {
  std::size_t case_index = 0;
  PassRequest request;
  std::optional<int> core;  // on which to start each turn
};

struct Report {
  enum class Kind { alive, wants_turn, inspects, done, left };
  Kind kind = Kind::alive;
  std::optional<Outcome> outcome{};  // when done; with `inspects`, for if the process ends first
};

struct Go {};

// The structured binding stops compiling when a struct gains a member that is not listed here.
#define WARPWATCH_FIELDS(Type, ...)    \
  inline auto fields_of(Type& whole) { \
    auto& [__VA_ARGS__] = whole;       \
    return std::tie(__VA_ARGS__);      \
  }

WARPWATCH_FIELDS(Briefing, axes, case_names, gpu, timeout)
WARPWATCH_FIELDS(Greeting, refusal, opening)
WARPWATCH_FIELDS(Opening, machine, why_no_gpu)
WARPWATCH_FIELDS(Machine, gpu, calibration, cuda)
WARPWATCH_FIELDS(Report, kind, outcome)
WARPWATCH_FIELDS(Outcome, ending, message, sticky_error, reading, timeline, probes, kernels,
                 obstacle, spoils)
WARPWATCH_FIELDS(Reading, time, issue_ns, calls, megahertz, label, counters, rates, sustained,
                 samples, math)
WARPWATCH_FIELDS(KernelFacts, name, launch, launches)
WARPWATCH_FIELDS(Math, type, peak_per_second, bound)
WARPWATCH_FIELDS(Sustained, time, issue_ns, megahertz, power, joules_per_call)
WARPWATCH_FIELDS(PowerReading, watts, throttled_by)
WARPWATCH_FIELDS(Label, clock, marks)
WARPWATCH_FIELDS(Mark, name, cause)
WARPWATCH_FIELDS(Timeline, case_name, recorded, undisturbed, activities)
WARPWATCH_FIELDS(Activity, name, sharing, lane, start, end)

}  // namespace warpwatch::harness

namespace warpwatch {
WARPWATCH_FIELDS(Gpu, ordinal, name, capability, sm_count, threads_per_sm, copy_engines, mhz,
                 memory_bytes, l2_bytes, peak_bytes_per_second, event_tick)
}

#undef WARPWATCH_FIELDS
