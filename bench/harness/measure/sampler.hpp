// Takes single samples of a workload, on whichever clock it is asked for.
#pragma once

#include <functional>
#include <optional>

#include "measure/testbed.hpp"
#include "measure/workload.hpp"

namespace warpwatch::harness {

// Gets the body and its stream, and must call the one with the other.
using BodyCaller = std::function<void(const Body&, cudaStream_t)>;

class Sampler {
 public:
  // With no testbed, only the calls that need no events work. `workload` must outlive the sampler.
  Sampler(Testbed* testbed, cudaStream_t stream, const Workload& workload)
      : testbed_(testbed), stream_(stream), workload_(workload) {}

  // Each of these runs the reset first, and then flushes L2 if `cold`.
  std::optional<Sample> gated(bool cold, Nanoseconds timeout);  // uncorrected; empty on a time-out
  Sample span(bool cold);
  Sample host(bool cold, int calls = 1);  // the mean of that many calls
  Sample self_timed();

  // Resets, has `call` run the body untimed, and waits for the GPU.
  void run_once(const BodyCaller& call);

  // Throws if a launch or its work has failed.
  void finish_gpu_work() const;

  // The shortest wait for the GPU that followed a sample on the host clock.
  [[nodiscard]] Nanoseconds shortest_wait_after_host() const { return shortest_wait_; }

 private:
  void prepare(bool cold);

  Testbed* testbed_;
  cudaStream_t stream_;
  const Workload& workload_;
  Nanoseconds shortest_wait_ = Nanoseconds::max();
};

}  // namespace warpwatch::harness
