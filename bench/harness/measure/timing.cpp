#include "measure/timing.hpp"

namespace warpwatch::harness {

bool is_noisy(const Summary& time) { return time.uncertainty > 0.05 * time.centre; }

std::set<Mark> marks_of(const Timing& timing) {
  std::set<Mark> marks;
  if (is_noisy(timing.time)) marks.insert(noisy_mark());
  if (timing.condition && timing.condition->throttled) marks.insert({"throttled"});
  if (timing.condition && timing.condition->shared) marks.insert({"shared"});
  if (timing.why_not_device != Obstacle::none) {
    marks.insert({"not device", describe(timing.why_not_device)});
  }
  if (timing.why_slowed != Obstacle::none) marks.insert({"slowed", describe(timing.why_slowed)});
  if (timing.unfinished_work) marks.insert({"GPU still running"});
  return marks;
}

}  // namespace warpwatch::harness
