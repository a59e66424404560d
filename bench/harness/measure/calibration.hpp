// Measures what an event pair itself costs, which the device clock subtracts from each sample.
#pragma once

#include <functional>

#include "measure/instruments.hpp"
#include "measure/obstacle.hpp"

namespace warpwatch::harness {

struct Calibration {
  Obstacle why_no_gate = Obstacle::none;  // with an obstacle, the times below stay 0
  double sm_megahertz = 0;
  Nanoseconds event_pair{};  // what a gated pair adds to the work inside it
  Nanoseconds empty_kernel{};
  Nanoseconds empty_pair{};  // what a gated pair reads with nothing inside it
  Nanoseconds event_tick{};

  [[nodiscard]] bool has_gate() const { return why_no_gate == Obstacle::none; }
};

// A profiler or sanitizer. It puts its own work between the events, so no correction would fit.
bool is_under_a_tool();

Calibration calibrate(Instruments& instruments, const Gpu& gpu);

// A flush of L2 also evicts what the GPU reads to start a kernel, so a pair then costs more.
Nanoseconds event_pair_after(const std::function<void()>& flush, Instruments& instruments,
                             const Calibration& calibration);

// Spins one thread until the SM clock reaches `megahertz`, or for `longest`. That wakes an idle
// GPU, and lets a hot one cool. Returns the clock.
double ramp_up(Instruments& instruments, double megahertz, Nanoseconds longest);

}  // namespace warpwatch::harness
