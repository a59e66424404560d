// The stream, events, gate and flush buffer that the measurements on one GPU share.
#pragma once

#include <cstdint>
#include <optional>
#include <warpwatch/array.hpp>
#include <warpwatch/gpu.hpp>
#include <warpwatch/stream.hpp>

#include "measure/instrument_kernels.hpp"

namespace warpwatch::harness {

struct Sample {
  Nanoseconds elapsed;
  Nanoseconds issue;  // how long the body took to return
};

class Instruments {
 public:
  explicit Instruments(const Gpu& gpu);

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  // Times `body` between two events, and waits for the second.
  Sample plain_pair(cudaStream_t stream, const Body& body);

  // The same, held back until the host has queued it all. Empty if the gate timed out first.
  std::optional<Sample> gated_pair(cudaStream_t stream, const Body& body, Nanoseconds timeout);

  // Runs `host_work` while a gate fills the GPU, so that no kernel on any stream can start.
  // Returns whether the gate timed out, as it does if `host_work` waits for a kernel.
  bool waits_for_a_kernel(const std::function<void()>& host_work, Nanoseconds timeout);

  void flush_l2(cudaStream_t stream);

  double sm_megahertz(Nanoseconds duration);

 private:
  Nanoseconds queue_pair(cudaStream_t stream, const Body& body);
  Nanoseconds read_pair();

  // A blocking stream, so that the events also enclose work sent to the legacy default stream.
  Stream stream_{cudaStreamDefault};
  TimedEvent start_;
  TimedEvent stop_;
  PinnedArray<GateSignals> gate_{1};
  std::uint32_t ticket_ = 0;
  PinnedArray<double> megahertz_{1};
  DeviceArray<char> l2_filler_;
  bool l2_can_persist_;
  Stream filling_stream_;
  int blocks_that_fill_;
};

}  // namespace warpwatch::harness
