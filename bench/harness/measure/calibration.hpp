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

// At the SM clock of the moment.
Calibration calibrate(Instruments& instruments);

// What a pair costs now, with `before` ahead of each reading. The cost steps by up to 0.2 µs as a
// process does other work, such as a large memset. A round takes 1 ms, plus 64 calls of `before`.
Nanoseconds event_pair_now(
    Instruments& instruments, const Calibration& calibration, std::size_t rounds,
    const std::function<void()>& before = [] {});

// Spins one thread until the SM clock reaches `megahertz`, or for `longest`. That wakes an idle
// GPU, and lets a hot one cool. Returns the clock.
double ramp_up(Instruments& instruments, double megahertz, Nanoseconds longest);

}  // namespace warpwatch::harness
