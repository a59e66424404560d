#include "cases/row.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

#include "cases/across_passes.hpp"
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

// The interval then holds only the scatter of samples, which is a small part of the noise.
const Mark one_process_mark{"one process"};

// Passes that involve the host commonly differ by a tenth, and a mark on most rows would say
// nothing.
constexpr double noisy_across_passes = 0.2;

using Passes = std::vector<const Reading*>;

// The same centre as Time's, over the same passes, so that a counter that was worked out from Time
// stays in step with it.
std::map<std::string, double> own_counters(const Passes& passes) {
  std::map<std::string, std::vector<double>> values;
  for (const Reading* pass : passes) {
    for (const auto& [name, value] : pass->counters) values[name].push_back(value);
  }
  std::map<std::string, double> counters;
  for (const auto& [name, each] : values) counters[name] = centre_of(each);
  return counters;
}

// A user's counter of the same name stays.
void add_if_free(Row& row, const std::string& name, double value) {
  row.counters.try_emplace(name, value);
}

void add_rates(Row& row, const Passes& passes, std::optional<double> sustained_ns) {
  // A pass that has left its work running has dropped its rates.
  if (std::ranges::any_of(passes, [](const Reading* pass) { return pass->rates.empty(); })) return;
  for (const auto& [what, rate] : passes.front()->rates) {
    const double per_second = rate.count / row.time_ns * 1e9;
    row.counters[what + "_per_second"] = per_second;
    if (sustained_ns) {
      add_if_free(row, "sustained_" + what + "_per_second", rate.count / *sustained_ns * 1e9);
    }
    // Then the bytes came from a cache, or the arithmetic was of another type.
    const bool is_wrong_peak = rate.peak_is_assumed && per_second > rate.peak_per_second;
    if (rate.peak_per_second > 0 && !is_wrong_peak) {
      row.counters[what + "_peak_share"] = per_second / rate.peak_per_second;
    }
  }
  std::optional<Math>& math = row.evidence.math = passes.front()->math;
  if (math && !(row.counters.contains("flops_peak_share") &&
                (math->bound == Bound::math || row.counters.contains("bytes_peak_share")))) {
    math->bound = Bound::unknown;
  }
}

// Returns the sustained time, unless that is the row's own.
std::optional<double> add_sustained(Row& row, const Passes& passes) {
  std::map<std::string, std::vector<double>> values;
  for (const Reading* pass : passes) {
    if (!pass->sustained) continue;
    const auto& [time, issue_ns, megahertz, power, joules_per_call] = *pass->sustained;
    if (pass->label.marks.contains(burst_mark())) values["sustained_ns"].push_back(time.centre);
    values["sustained_sm_mhz"].push_back(megahertz);
    if (power.watts) values["watts"].push_back(*power.watts);
    if (joules_per_call) values["joules_per_call"].push_back(*joules_per_call);
    if (!power.throttled_by.empty()) row.evidence.throttled_by = power.throttled_by;
  }
  for (const auto& [name, each] : values) add_if_free(row, name, mean(each));
  const auto time = values.find("sustained_ns");
  return time != values.end() ? std::optional(mean(time->second)) : std::nullopt;
}

void add_spread(Row& row, const Summary& time) {
  row.counters["p05_ns"] = time.percentile(0.05);
  row.counters["p50_ns"] = time.percentile(0.50);
  row.counters["p95_ns"] = time.percentile(0.95);
  if (time.uncertainty) row.counters["uncertainty_ns"] = *time.uncertainty;
  add_if_free(row, "p99_ns", time.percentile(0.99));
  add_if_free(row, "max_ns", time.percentile(1));
  add_if_free(row, "slow_call_share", time.tail.call_share);
  add_if_free(row, "stalls", static_cast<double>(time.stalls));
}

void add_marks(Row& row, const Summary& time) {
  auto& [clock, marks] = row.evidence.label;
  if (time.tail.call_share > 0 && time.centre > 1.25 * time.percentile(0.5))
    marks.insert({"uneven"});
  // One short kernel always takes longer to launch than to run, and that needs no telling.
  constexpr double several_launches_ns = 10'000;
  if (clock == Clock::device && row.issue_ns > std::max(row.time_ns, several_launches_ns)) {
    marks.insert({"launch bound"});
  }
  if (row.evidence.pass_times_ns.size() == 1) return;
  marks.erase(noisy_mark());
  if (time.uncertainty > noisy_across_passes * time.centre) marks.insert(noisy_mark());
}

void add_conditions(Row& row, const Reading& pass) {
  row.evidence.label.marks.insert_range(pass.label.marks);
  if (pass.lowest_megahertz) {
    double& lowest = row.counters.try_emplace("sm_mhz", *pass.lowest_megahertz).first->second;
    lowest = std::min(lowest, *pass.lowest_megahertz);
  }
  if (pass.calls_per_sample > 1) {
    double& most = row.counters["calls_per_sample"];
    most = std::max<double>(most, pass.calls_per_sample);
  }
}

Row row_on(Clock clock, const Readings& readings) {
  std::vector<int> indices;
  std::vector<Summary> times;
  for (const auto& [index, reading] : readings) {
    if (reading.label.clock != clock) continue;
    indices.push_back(index);
    times.push_back(reading.time);
  }
  const auto [time, pass_times, stalled] = summarize_passes(times, clock);

  Evidence evidence{{clock, {}}, {}};
  Passes passes;
  Passes undisturbed;
  std::vector<double> issues_ns;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const Reading& pass = readings.at(indices[i]);
    passes.push_back(&pass);
    if (!pass_times[i]) continue;
    evidence.pass_times_ns[indices[i]] = *pass_times[i];
    if (!pass.samples_ns.empty()) evidence.samples_ns[indices[i]] = pass.samples_ns;
    if (i == stalled) continue;
    undisturbed.push_back(&pass);
    issues_ns.push_back(pass.issue_ns);
  }
  // On the host clock the two are one.
  const double issue_ns = clock == Clock::host ? time.centre : centre_of(issues_ns);
  Row row{time.centre, issue_ns, time.count, std::move(evidence), own_counters(undisturbed)};
  add_spread(row, time);
  add_rates(row, passes, add_sustained(row, passes));
  for (const Reading* pass : passes) add_conditions(row, *pass);
  add_marks(row, time);
  return row;
}

std::size_t count_on(Clock clock, const Readings& readings) {
  return std::ranges::count(readings, clock,
                            [](const auto& entry) { return entry.second.label.clock; });
}

}  // namespace

std::string Label::text() const {
  std::string text = name_of(clock);
  for (const auto& [name, cause] : marks) {
    text += formatted(", {}{}{}", name, cause.empty() ? "" : ": ", cause);
  }
  return text;
}

Row combine(const Readings& readings) {
  // Stalls of the host can push one pass of a good body off the device clock, to span.
  constexpr std::array clocks{Clock::span, Clock::device, Clock::host};
  const auto count = [&](Clock clock) { return count_on(clock, readings); };
  Row row = row_on(std::ranges::max(clocks, {}, count), readings);
  if (row.evidence.pass_times_ns.size() == 1) row.evidence.label.marks.insert(one_process_mark);
  return row;
}

std::vector<Row> repetitions_of(const Readings& readings, bool one_process) {
  const Clock clock = readings.begin()->second.label.clock;
  if (count_on(clock, readings) < readings.size()) {
    // Aggregates over two clocks would mean nothing.
    throw std::runtime_error(
        "only some repetitions could use the device clock; register it with Clock::span");
  }
  std::vector<Row> rows;
  std::vector<double> times_ns;
  for (const auto& entry : readings) {
    rows.push_back(row_on(clock, {entry}));
    times_ns.push_back(rows.back().time_ns);
  }
  const double scatter_ns = rows.size() > 1 ? uncertainty_of_one(times_ns) : 0;
  for (Row& row : rows) {
    if (one_process || rows.size() == 1) row.evidence.label.marks.insert(one_process_mark);
    if (scatter_ns == 0) continue;
    double& uncertainty = row.counters["uncertainty_ns"];
    uncertainty = std::max(uncertainty, scatter_ns);
  }
  return rows;
}

Evidence evidence_of_all(const std::vector<Row>& rows) {
  Evidence all{.label = rows.front().evidence.label,
               .pass_times_ns = {},
               .math = rows.front().evidence.math,
               .kernels = rows.front().evidence.kernels};
  for (const Row& row : rows) {
    const auto& [label, pass_times_ns, samples_ns, throttled_by, math, kernels] = row.evidence;
    if (!throttled_by.empty()) all.throttled_by = throttled_by;
    all.label.marks.insert_range(label.marks);
    all.pass_times_ns.insert_range(pass_times_ns);
  }
  return all;
}

void require_free_counter_name(const std::string& name) {
  const bool taken = std::ranges::contains(taken_names, name);
  if (!taken && !name.empty() && name == one_line(name)) return;
  throw std::logic_error(formatted(
      "a counter cannot be called {}; choose a printable name that is not a field of the row",
      in_quotes(name)));
}

}  // namespace warpwatch::harness
