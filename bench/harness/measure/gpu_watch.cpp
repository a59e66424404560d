#include "measure/gpu_watch.hpp"

#include <algorithm>

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

constexpr double tolerated_slowdown = 0.9;

}  // namespace

// Comparing with the nominal clock too catches a GPU that was already slow at calibration.
bool is_throttled(double megahertz, double calibrated_megahertz, double nominal_megahertz) {
  return megahertz < std::max(tolerated_slowdown * calibrated_megahertz, 0.75 * nominal_megahertz);
}

GpuWatch::GpuWatch(Testbed& testbed) : testbed_(testbed) {
  condition_.lowest_megahertz =
      ramp_up(testbed.instruments, tolerated_slowdown * testbed.calibration.sm_megahertz);
  look();
}

void GpuWatch::poll() {
  if (since_look_.elapsed() > 10ms) look();
}

GpuCondition GpuWatch::condition() const {
  GpuCondition condition = condition_;
  condition.throttled = is_throttled(condition.lowest_megahertz, testbed_.calibration.sm_megahertz,
                                     testbed_.gpu.nominal_mhz);
  return condition;
}

// Processes take turns on a GPU, so with a busy neighbour even a tiny kernel waits for its slice.
bool GpuWatch::probe_is_late() {
  const Stopwatch stopwatch;
  const double megahertz = testbed_.instruments.sm_megahertz(10us);
  const bool late = stopwatch.elapsed() > 120us;
  if (!late) condition_.lowest_megahertz = std::min(condition_.lowest_megahertz, megahertz);
  return late;
}

void GpuWatch::look() {
  wait_for_gpu();
  if (!condition_.shared && probe_is_late() && testbed_.calibration.has_gate()) {
    // A stall of the host makes one probe late. A neighbour makes most of them late.
    int late = 0;
    for (int i = 0; i < 6; ++i) late += static_cast<int>(probe_is_late());
    condition_.shared = late >= 3;
  }
  since_look_ = {};
}

}  // namespace warpwatch::harness
