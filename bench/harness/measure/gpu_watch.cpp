#include "measure/gpu_watch.hpp"

#include <algorithm>

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

constexpr double tolerated_slowdown = 0.9;

}  // namespace

// Comparing with the nominal clock too catches a GPU that was slow from the start.
bool is_throttled(double megahertz, double starting_megahertz, double nominal_megahertz) {
  return megahertz < std::max(tolerated_slowdown * starting_megahertz, 0.75 * nominal_megahertz);
}

// A process keeps the GPU for about 2 ms before it must give way.
Nanoseconds listening_time(const Summary& series, bool is_due) {
  const Nanoseconds time(series.centre);
  const Nanoseconds cycle = time * series.tail.spacing;
  if (series.tail.matters() && cycle * series.tail.time_share > 100us) {
    return std::min<Nanoseconds>(4ms + 2 * cycle, 40ms);
  }
  if (time < 1ms || !is_due) return {};
  return std::clamp<Nanoseconds>(time * series.count, 4ms, 12ms);
}

GpuWatch::GpuWatch(Testbed& testbed) : testbed_(testbed) {
  condition_.lowest_megahertz = testbed.recover();
  look();
}

void GpuWatch::poll() {
  if (since_look_.elapsed() > 10ms) look();
}

void GpuWatch::listen(const Summary& series) {
  const auto now = std::chrono::steady_clock::now();
  const Nanoseconds duration = listening_time(series, now >= testbed_.next_listening);
  if (duration == 0ns || condition_.shared || !testbed_.calibration.has_gate()) return;
  const auto is_interrupted = [&] {
    return Nanoseconds(testbed_.instruments.probe(duration).longest_gap_ns) > 50us;
  };
  // Once can be a process that starts or ends.
  const bool once = is_interrupted();
  condition_.shared = once && is_interrupted();
  // While all is quiet, listening gets a small part of the run's time.
  if (!once)
    testbed_.next_listening = now + std::chrono::ceil<std::chrono::nanoseconds>(40 * duration);
}

GpuCondition GpuWatch::condition() const {
  GpuCondition condition = condition_;
  condition.throttled = is_throttled(condition.lowest_megahertz, testbed_.starting_megahertz,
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
