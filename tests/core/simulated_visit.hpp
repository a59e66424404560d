// Runs the stopping rule on made-up times.
#pragma once

#include <functional>

#include "measure/stopping_rule.hpp"

namespace warpwatch::harness {

struct Visit {
  Summary summary;
  Nanoseconds wall;
};

// `time_of` gives each call's time in ns; call 0 is the warm-up. A sample costs `overhead` more.
inline Visit visit(Clock clock, const SamplingRequest& request,
                   const std::function<double(int)>& time_of,
                   Nanoseconds overhead = std::chrono::microseconds(20)) {
  Series series(stopping_rule(clock, request));
  Nanoseconds wall{};
  int call = 0;
  series.note_other_call(Nanoseconds(time_of(call++)));
  do {
    const double time = time_of(call++);
    series.add(time);
    wall += Nanoseconds(time) + overhead;
  } while (!series.is_enough(wall));
  return {series.summary(), wall};
}

}  // namespace warpwatch::harness
