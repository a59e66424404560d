#pragma once

#include <optional>

#include "cuda/device.hpp"
#include "measure/calibration.hpp"
#include "measure/instruments.hpp"
#include "measure/l2_flush.hpp"

namespace warpwatch::harness {

// One GPU, set up and calibrated. A process can have any number of testbeds, and each serves any
// number of measurements, from one thread at a time.
struct Testbed {
  // Makes the GPU this thread's current one. Throws if it is not usable.
  explicit Testbed(int ordinal)
      : gpu(select_gpu(ordinal)),
        instruments(gpu),
        flush(gpu),
        calibration(calibrate(instruments, gpu)),
        rested_megahertz(calibration.sm_megahertz) {
    gpu.event_tick = calibration.event_tick;
  }

  void make_current() const { WARPWATCH_CHECK(cudaSetDevice(gpu.ordinal)); }

  // Takes about 15 ms the first time. A cold Measurement calls it too.
  void calibrate_for_cold() {
    if (cold_event_pair) return;
    flush.calibrate(instruments.stream());
    // A flush also evicts what the GPU reads to start a kernel. A pair then costs more, but the
    // same all through the process.
    const auto flush_l2 = [&] { flush.queue(0, instruments.stream()); };
    cold_event_pair = event_pair_now(instruments, calibration, flush_l2);
  }

  // Waits until the SM clock is back from idling or from heavy load, and returns it. If it does not
  // come back, as on a card that has warmed up for good, the lower clock is the usual one from now
  // on.
  double recover(Nanoseconds longest = std::chrono::milliseconds(500)) {
    const double wanted = 0.985 * rested_megahertz;
    const double now = ramp_up(instruments, wanted, longest);
    if (now < wanted) rested_megahertz = now;
    return now;
  }

  // The power limit acts ten times a second, on the load that went before. So after heavy load, a
  // clock that is back up can still fall again.
  void cool_down() {
    instruments.probe(std::chrono::milliseconds(250));
    recover(std::chrono::milliseconds(1500));
  }

  Gpu gpu;
  Instruments instruments;
  L2Flush flush;
  Calibration calibration;
  std::optional<Nanoseconds> cold_event_pair;
  double rested_megahertz;
  std::chrono::steady_clock::time_point next_listening{};  // see GpuWatch::listen()
};

}  // namespace warpwatch::harness
