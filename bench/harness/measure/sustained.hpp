// What a body costs once it has kept the GPU busy for long enough to meet the power limit.
#pragma once

#include <functional>
#include <optional>

#include "cuda/power_meter.hpp"
#include "measure/statistics.hpp"
#include "measure/testbed.hpp"

namespace warpwatch::harness {

struct Sustained {
  Summary time;
  double issue_ns = 0;
  double megahertz = 0;
  PowerReading power;
  std::optional<double> joules_per_call;
};

// A body, as a load on the GPU.
struct Load {
  Clock clock;
  Nanoseconds time;  // its burst figure
  Nanoseconds issue;
  cudaStream_t stream;
  std::function<void()> queue_call;
  std::function<std::optional<Sample>()> take_sample;  // empty if the clock no longer fits
};

// What can be told from the burst figure alone.
enum class Weight { light, ask_the_clock, try_it };
Weight weight_of(Clock clock, Nanoseconds time, bool clock_has_fallen);

// Whether a series for the burst figure, which took `series_time`, is worth taking again.
bool has_met_earlier_heat(Nanoseconds series_time, double lowest_megahertz,
                          double rested_megahertz);

// Whether the body is worth a trial under load. `lowest_megahertz` is the SM clock's during
// the burst.
bool may_be_heavy(Testbed& testbed, const Load& load, double lowest_megahertz);

enum class Sustain { always, if_throttled };

// Takes just under a second, or `duration` if that is longer. With `if_throttled` it gives up after
// a quarter of a second if the SM clock has held. If the clock fell, the GPU then cools down.
std::optional<Sustained> measure_sustained(Testbed& testbed, const Load& load, Sustain when,
                                           Nanoseconds duration = {});

}  // namespace warpwatch::harness
