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
  explicit Testbed(int ordinal);

  void make_current() const { WARPWATCH_CHECK(cudaSetDevice(gpu.ordinal)); }

  // A calibration holds for one SM clock. This takes it again if `megahertz` is another.
  void follow_clock(double megahertz);

  // Takes about 15 ms, once for each calibration. A cold Measurement calls it too.
  void calibrate_for_cold();

  // Waits until the SM clock is back from idling or from heavy load, and returns it. If it does not
  // come back, as on a card that has warmed up for good, the lower clock is the usual one from now
  // on.
  double recover(Nanoseconds longest = std::chrono::milliseconds(500));

  // The power limit acts ten times a second, on the load that went before. So after heavy load, a
  // clock that is back up can still fall again.
  void cool_down();

  Gpu gpu;
  Instruments instruments;
  L2Flush flush;
  Calibration calibration;
  std::optional<Nanoseconds> cold_event_pair;
  double starting_megahertz;
  double rested_megahertz;
  std::chrono::steady_clock::time_point next_listening{};  // see GpuWatch::listen()
};

}  // namespace warpwatch::harness
