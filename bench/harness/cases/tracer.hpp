// For --timeline: records when each activity that a body traces ran on the GPU.
#pragma once

#include <string>
#include <vector>
#include <warpwatch/case.hpp>

namespace warpwatch::harness {

struct Activity {
  std::string name;
  Sharing sharing = Sharing::overlaps;
  int lane = 0;  // its stream, counted from 1
  Nanoseconds start{};
  Nanoseconds end{};
};

// One recorded call of a body.
struct Timeline {
  std::string case_name;
  Nanoseconds recorded{};     // the span of this call, which the events slow
  Nanoseconds undisturbed{};  // the row's Time
  std::vector<Activity> activities;
};

// The event before an activity shows when it was ready to start. If activities take turns, each
// really starts no earlier than the end of the one before.
void remove_queueing_time(std::vector<Activity>& activities);

// Receives Case::trace() calls, and outside record() only notes that there are some.
class Tracer {
 public:
  void begin(cudaStream_t stream, std::string_view name, Sharing sharing);
  void end(cudaStream_t stream);

  [[nodiscard]] bool saw_activity() const { return saw_activity_; }

  Timeline record(const Body& body, cudaStream_t stream);

 private:
  struct Traced {
    cudaStream_t stream;
    std::string name;
    Sharing sharing;
  };

  void record_next_event(cudaStream_t stream);

  bool saw_activity_ = false;
  bool recording_ = false;
  std::vector<Traced> traced_;
  std::vector<TimedEvent> events_;  // kept, so that a second recording creates none
  std::size_t events_used_ = 0;
};

}  // namespace warpwatch::harness
