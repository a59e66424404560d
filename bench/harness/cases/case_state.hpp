// What stands behind a Case during one pass: its inputs, what the variant has set, and its result.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "cases/axes.hpp"
#include "cases/tracer.hpp"
#include "measure/testbed.hpp"
#include "measure/timing.hpp"
#include "measure/workload.hpp"

namespace warpwatch::harness {

// Not a std::exception, so that it passes through the handlers in a user's variant.
struct Interrupted {};

// The same for every case of a run.
struct CaseSettings {
  SamplingRequest sampling;
  bool profile = false;
  bool record_timeline = false;
  std::function<void()> throw_if_interrupted;
};

struct Rate {
  double count;
  double peak_per_second;
};

struct CaseState {
  CaseState(const CaseSpec& spec, Testbed* testbed, CaseSettings settings)
      : spec(spec), testbed(testbed), settings(std::move(settings)) {}

  const CaseSpec& spec;
  Testbed* testbed;  // null for a CPU variant
  CaseSettings settings;

  Workload workload;
  bool inspect = true;
  std::optional<Rate> bytes;
  std::optional<Rate> items;
  std::map<std::string, double> counters;
  Tracer tracer;

  bool time_was_called = false;
  double free_gpu_bytes_while_timing = 0;
  std::optional<Timing> timing;
  std::optional<Timeline> timeline;
};

}  // namespace warpwatch::harness
