#include "cases/reading.hpp"

#include "cuda/math_peak.hpp"

namespace warpwatch::harness {
namespace {

void add_device_figures(const CaseState& state, Reading& reading) {
  const Testbed& testbed = *state.testbed;
  reading.counters["uncorrected_ns"] = reading.time.centre + state.timing->event_pair.count();
  const auto bytes = reading.rates.find("bytes");
  if (bytes == reading.rates.end() || bytes->second.peak_per_second > 0) return;
  if (comes_from_dram(bytes->second.count, state.spec.is_cold(), testbed.gpu)) {
    bytes->second = {bytes->second.count, testbed.gpu.peak_bytes_per_second, true};
  }
}

void add_math(const CaseState& state, Reading& reading) {
  const Gpu& gpu = state.testbed->gpu;
  const double peak = math_peak(gpu, state.math_type, state.testbed->calibration.sm_megahertz);
  Rate& flops = reading.rates.at("flops");
  flops = {flops.count, peak, true};
  reading.math = {state.math_type, peak, bound_of(reading.rates, gpu.peak_bytes_per_second)};
}

}  // namespace

Bound bound_of(const std::map<std::string, Rate>& rates, double dram_peak) {
  const Rate& flops = rates.at("flops");
  const auto bytes = rates.find("bytes");
  if (bytes == rates.end() || flops.peak_per_second == 0) return Bound::unknown;
  // Bytes with no peak may come from a cache, and then take at most as long as from DRAM.
  const bool has_peak = bytes->second.peak_per_second > 0;
  const double bytes_peak = has_peak ? bytes->second.peak_per_second : dram_peak;
  if (flops.count * bytes_peak > bytes->second.count * flops.peak_per_second) return Bound::math;
  return has_peak ? Bound::memory : Bound::unknown;
}

bool comes_from_dram(double bytes, bool cold, const Gpu& gpu) {
  return cold || bytes >= 4.0 * static_cast<double>(gpu.l2_bytes);
}

Reading reading_of(const CaseState& state) {
  const Timing& timing = *state.timing;
  Reading reading{.time = timing.time,
                  .issue_ns = timing.issue_ns,
                  .calls_per_sample = timing.calls_per_sample,
                  .label = {timing.clock, marks_of(timing)},
                  .counters = state.counters,
                  .rates = state.rates,
                  .sustained = timing.sustained};
  if (!state.why_unchecked.empty()) reading.label.marks.insert({"unchecked", state.why_unchecked});
  if (state.request.keep_samples) reading.samples_ns = timing.samples_ns;
  if (timing.condition) reading.lowest_megahertz = timing.condition->lowest_megahertz;
  if (timing.clock == Clock::device) add_device_figures(state, reading);
  if (timing.flush_write_share) {
    reading.counters.try_emplace("flush_write_share", *timing.flush_write_share);
  }
  if (timing.sustained && !state.spec.is_sustained()) reading.label.marks.insert(burst_mark());
  if (timing.unfinished_work) {
    reading.counters.try_emplace("gpu_ns", timing.unfinished_work->count());
    reading.rates.clear();  // they would count work that was not timed
    if (!state.inspect) reading.label.marks.erase(still_running_mark());
  }
  if (state.testbed != nullptr && reading.rates.contains("flops")) add_math(state, reading);
  return reading;
}

}  // namespace warpwatch::harness
