#pragma once

#include "cuda/device.hpp"
#include "measure/calibration.hpp"
#include "measure/instruments.hpp"

namespace warpwatch::harness {

// One GPU, set up and calibrated. A process can have any number of testbeds, and each serves any
// number of measurements, from one thread at a time.
struct Testbed {
  // Makes the GPU this thread's current one. Throws if it is not usable.
  explicit Testbed(int ordinal)
      : gpu(select_gpu(ordinal)), instruments(gpu), calibration(calibrate(instruments, gpu)) {
    gpu.event_tick = calibration.event_tick;
  }

  void make_current() const { WARPWATCH_CHECK(cudaSetDevice(gpu.ordinal)); }

  Gpu gpu;
  Instruments instruments;
  Calibration calibration;
};

}  // namespace warpwatch::harness
