#include "cases/reading.hpp"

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

}  // namespace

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
  return reading;
}

}  // namespace warpwatch::harness
