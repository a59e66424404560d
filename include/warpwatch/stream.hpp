// Streams, and the events that order and time them.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>
#include <warpwatch/error.hpp>
#include <warpwatch/handle.hpp>
#include <warpwatch/time.hpp>

namespace warpwatch {

// Queues work on the stream that it is given.
using Body = std::function<void(cudaStream_t)>;

class Stream : public Handle<cudaStream_t, cudaStreamDestroy> {
 public:
  explicit Stream(unsigned flags = cudaStreamNonBlocking, int priority = 0) {
    cudaStream_t raw = nullptr;
    WARPWATCH_CHECK(cudaStreamCreateWithPriority(&raw, flags, priority));
    own(raw);
  }
};

class Event : public Handle<cudaEvent_t, cudaEventDestroy> {
 public:
  explicit Event(unsigned flags = cudaEventDisableTiming) {
    cudaEvent_t raw = nullptr;
    WARPWATCH_CHECK(cudaEventCreateWithFlags(&raw, flags));
    own(raw);
  }
  void record(cudaStream_t stream) const { WARPWATCH_CHECK(cudaEventRecord(*this, stream)); }
};

class TimedEvent : public Event {
 public:
  TimedEvent() : Event(cudaEventDefault) {}

  // Both events must have finished.
  [[nodiscard]] Nanoseconds since(const TimedEvent& start) const {
    float milliseconds = 0;
    WARPWATCH_CHECK(cudaEventElapsedTime(&milliseconds, start, *this));
    return std::chrono::duration<double, std::milli>(milliseconds);
  }
};

// Streams whose work is timed with the body's: fork, queue work on them, join.
class SideStreams {
 public:
  explicit SideStreams(std::size_t count, unsigned flags = cudaStreamNonBlocking) {
    streams_.reserve(count);
    while (streams_.size() < count) streams_.emplace_back(flags);
  }

  [[nodiscard]] std::size_t size() const { return streams_.size(); }

  // Wraps around, so that any number of jobs are spread evenly over the streams.
  cudaStream_t operator[](std::size_t job) const { return streams_[job % streams_.size()]; }

  void fork(cudaStream_t from) const {
    event_.record(from);
    for (const Stream& side : streams_) WARPWATCH_CHECK(cudaStreamWaitEvent(side, event_));
  }

  void join(cudaStream_t into) const {
    for (const Stream& side : streams_) {
      event_.record(side);
      WARPWATCH_CHECK(cudaStreamWaitEvent(into, event_));
    }
  }

 private:
  std::vector<Stream> streams_;
  Event event_;  // one is enough: a wait binds to the record that came before it
};

}  // namespace warpwatch
