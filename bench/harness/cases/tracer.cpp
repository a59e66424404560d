#include "cases/tracer.hpp"

#include <algorithm>
#include <map>

namespace warpwatch::harness {

void remove_queueing_time(std::vector<Activity>& activities) {
  std::ranges::stable_sort(activities, {}, &Activity::end);
  std::map<std::string, Nanoseconds> busy_until;
  for (Activity& activity : activities) {
    if (activity.sharing != Sharing::takes_turns) continue;
    activity.start = std::max(activity.start, busy_until[activity.name]);
    busy_until[activity.name] = activity.end;
  }
}

void Tracer::record_next_event(cudaStream_t stream) {
  if (events_used_ == events_.size()) events_.emplace_back();
  events_[events_used_++].record(stream);
}

void Tracer::begin(cudaStream_t stream, std::string_view name, Sharing sharing) {
  saw_activity_ = true;
  if (!recording_) return;
  if (events_used_ != 1 + 2 * traced_.size()) throw std::logic_error("trace() calls cannot nest");
  traced_.push_back({stream, std::string(name), sharing});
  record_next_event(stream);
}

void Tracer::end(cudaStream_t stream) {
  if (recording_) record_next_event(stream);
}

Timeline Tracer::record(const Body& body, cudaStream_t stream) {
  traced_.clear();
  events_used_ = 0;
  recording_ = true;
  record_next_event(stream);
  body(stream);
  record_next_event(stream);
  recording_ = false;
  WARPWATCH_CHECK(cudaDeviceSynchronize());

  const auto time_of = [&](std::size_t event) { return events_[event].since(events_.front()); };
  Timeline timeline;
  timeline.recorded = time_of(events_used_ - 1);
  std::map<cudaStream_t, int> lanes;
  for (std::size_t i = 0; i < traced_.size(); ++i) {
    const Traced& traced = traced_[i];
    const int lane = lanes.try_emplace(traced.stream, lanes.size() + 1).first->second;
    timeline.activities.push_back(
        {traced.name, traced.sharing, lane, time_of(2 * i + 1), time_of(2 * i + 2)});
  }
  remove_queueing_time(timeline.activities);
  return timeline;
}

}  // namespace warpwatch::harness
