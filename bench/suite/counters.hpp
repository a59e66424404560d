// Counters that several families report.
#pragma once

#include "suite/axes.hpp"

namespace warpwatch::suite {

// Times the body, and reports Time divided by the axis `launches`.
inline void time_per_launch(Case& c, const Body& body) {
  c.counter("per_launch_ns", c.time(body).count() / count_on(c, "launches"));
}

// For a case on the host clock: reports, and returns, how long the GPU works on `launch`.
inline Nanoseconds report_gpu_time(Case& c, const Body& launch) {
  const Nanoseconds time = c.measure(Clock::device, launch);
  c.counter("gpu_ns", time.count());
  return time;
}

}  // namespace warpwatch::suite
