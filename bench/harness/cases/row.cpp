#include "cases/row.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

// clang-format off
constexpr std::array taken_names{
    // Google Benchmark's fields
    "name", "family_index", "per_family_instance_index", "run_name", "run_type", "repetitions",
    "repetition_index", "threads", "iterations", "real_time", "cpu_time", "time_unit", "label",
    "aggregate_name", "aggregate_unit", "error_occurred", "error_message", "skipped",
    "skip_message", "big_o", "rms", "cpu_coefficient", "real_coefficient",
    // and ours
    case_data_key, "uncertainty_ns", "p05_ns", "p50_ns", "p95_ns",
    "uncorrected_ns", "sm_mhz", "calls_per_sample", "bytes_per_second", "bytes_peak_share",
    "items_per_second", "items_peak_share"};
// clang-format on

void add_rate(std::map<std::string, double>& counters, const std::string& what, Rate rate,
              double time_ns) {
  const double per_second = rate.count / time_ns * 1e9;
  counters[what + "_per_second"] = per_second;
  if (rate.peak_per_second > 0) counters[what + "_peak_share"] = per_second / rate.peak_per_second;
}

std::map<std::string, double> counters_of(const CaseState& state) {
  const Timing& timing = *state.timing;
  const Summary& time = timing.time;
  std::map<std::string, double> counters = state.counters;
  counters["p05_ns"] = time.p05;
  counters["p50_ns"] = time.p50;
  counters["p95_ns"] = time.p95;
  if (time.uncertainty) counters["uncertainty_ns"] = *time.uncertainty;
  if (timing.condition) counters["sm_mhz"] = timing.condition->lowest_megahertz;
  if (timing.calls_per_sample > 1) counters["calls_per_sample"] = timing.calls_per_sample;
  std::optional<Rate> bytes = state.bytes;
  if (timing.clock == Clock::device) {
    counters["uncorrected_ns"] = time.centre + state.testbed->calibration.event_pair.count();
    if (bytes && bytes->peak_per_second == 0) {
      bytes->peak_per_second = state.testbed->gpu.peak_bytes_per_second;
    }
  }
  if (timing.unfinished_work) {
    counters["gpu_ns"] = timing.unfinished_work->count();
    return counters;  // with no rates, which would count work that was not timed
  }
  if (bytes) add_rate(counters, "bytes", *bytes, time.centre);
  if (state.items) add_rate(counters, "items", *state.items, time.centre);
  return counters;
}

}  // namespace

std::string Label::text() const {
  std::string text = name_of(clock);
  for (const auto& [name, cause] : marks) {
    text += formatted(", {}{}{}", name, cause.empty() ? "" : ": ", cause);
  }
  return text;
}

Row row_of(const CaseState& state) {
  const Timing& timing = *state.timing;
  return {timing.time.centre,
          timing.issue_ns,
          timing.time.count,
          {timing.clock, marks_of(timing)},
          counters_of(state)};
}

void require_free_counter_name(const std::string& name) {
  const bool taken = std::find(taken_names.begin(), taken_names.end(), name) != taken_names.end();
  if (!taken && !name.empty() && name == one_line(name)) return;
  throw std::logic_error(formatted(
      "a counter cannot be called {}; choose a printable name that is not a field of the row",
      in_quotes(name)));
}

}  // namespace warpwatch::harness
