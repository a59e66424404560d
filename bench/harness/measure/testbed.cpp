#include "measure/testbed.hpp"

#include <cmath>

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

// The calibration's kernels last about 1.2 µs, so this much moves a result by under 0.03 µs.
constexpr double tolerated_clock_change = 0.02;

Calibration calibrate_at_full_speed(Instruments& instruments, const Gpu& gpu) {
  ramp_up(instruments, 0.99 * gpu.nominal_mhz, 100ms);
  return calibrate(instruments);
}

}  // namespace

Testbed::Testbed(int ordinal)
    : gpu(select_gpu(ordinal)),
      instruments(gpu),
      flush(gpu),
      calibration(calibrate_at_full_speed(instruments, gpu)),
      starting_megahertz(calibration.sm_megahertz),
      rested_megahertz(calibration.sm_megahertz) {
  gpu.event_tick = calibration.event_tick;
}

void Testbed::follow_clock(double megahertz) {
  const bool has_moved =
      std::abs(megahertz / calibration.sm_megahertz - 1) > tolerated_clock_change;
  if (!has_moved || !calibration.has_gate()) return;
  const Calibration again = calibrate(instruments);
  if (!again.has_gate()) return;  // the GPU is so busy that the difference cannot matter
  calibration = again;
  cold_event_pair.reset();
}

void Testbed::calibrate_for_cold() {
  if (cold_event_pair) return;
  follow_clock(recover());
  flush.calibrate(instruments.stream());
  // A flush also evicts what the GPU reads to start a kernel. A pair then costs more, but the same
  // all through the process.
  const auto flush_l2 = [&] { flush.queue(0, instruments.stream()); };
  cold_event_pair = event_pair_now(instruments, calibration, 2, flush_l2);
}

double Testbed::recover(Nanoseconds longest) {
  const double wanted = 0.985 * rested_megahertz;
  const double now = ramp_up(instruments, wanted, longest);
  if (now < wanted) rested_megahertz = now;
  return now;
}

void Testbed::cool_down() {
  instruments.probe(250ms);
  recover(1500ms);
}

}  // namespace warpwatch::harness
