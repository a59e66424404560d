// What a finished Measurement gives.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "measure/gpu_watch.hpp"
#include "measure/obstacle.hpp"
#include "measure/statistics.hpp"

namespace warpwatch::harness {

struct Timing {
  Clock clock = Clock::host;
  Obstacle why_not_device = Obstacle::none;
  Obstacle why_slowed = Obstacle::none;
  Summary time;
  double issue_ns = 0;
  int calls_per_sample = 1;
  std::map<std::string, double> laps_ns;
  std::optional<GpuCondition> condition;

  // On the host clock, if the body returns before its GPU work ends: the span of that work.
  std::optional<Nanoseconds> unfinished_work;
};

// A reason to doubt a time.
struct Mark {
  std::string name;
  std::string cause{};  // empty where the name says it all

  bool operator<(const Mark& other) const {
    return name != other.name ? name < other.name : cause < other.cause;
  }
};

inline Mark noisy_mark() { return {"noisy"}; }

std::set<Mark> marks_of(const Timing& timing);

}  // namespace warpwatch::harness
