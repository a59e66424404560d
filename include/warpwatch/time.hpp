#pragma once

#include <chrono>

namespace warpwatch {

using Nanoseconds = std::chrono::duration<double, std::nano>;

enum class Clock {
  device,  // how long the GPU works, as a profiler would show it
  span,    // the same, plus any time that the GPU waits for the host to queue the work
  host,    // how long the body takes to return
};

class Stopwatch {
 public:
  [[nodiscard]] Nanoseconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Keeps the core busy: a sleep would overshoot by tens of microseconds.
inline void busy_wait(Nanoseconds duration) {
  const Stopwatch stopwatch;
  while (stopwatch.elapsed() < duration) {
  }
}

}  // namespace warpwatch
