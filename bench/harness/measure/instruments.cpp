#include "measure/instruments.hpp"

namespace warpwatch::harness {
namespace {

constexpr int filling_block = 512;

// Opens the gate on every way out, so that a body that throws leaves nothing waiting.
class ClosedGate {
 public:
  ClosedGate(const Gate& gate, cudaStream_t stream) : gate_(gate) { launch_gate(gate, stream); }
  ClosedGate(const ClosedGate&) = delete;
  ClosedGate& operator=(const ClosedGate&) = delete;
  ~ClosedGate() { gate_.signals->opened = gate_.ticket; }

 private:
  Gate gate_;
};

}  // namespace

Instruments::Instruments(const Gpu& gpu)
    : l2_filler_(2 * gpu.l2_bytes),
      l2_can_persist_(device_attribute(cudaDevAttrMaxPersistingL2CacheSize, gpu.ordinal) > 0),
      blocks_that_fill_(gpu.blocks_that_fill(filling_block)) {}

Nanoseconds Instruments::queue_pair(cudaStream_t stream, const Body& body) {
  start_.record(stream);
  const Stopwatch stopwatch;
  body(stream);
  const Nanoseconds issue = stopwatch.elapsed();
  stop_.record(stream);
  check_launch();
  return issue;
}

Nanoseconds Instruments::read_pair() {
  check_cuda(cudaEventSynchronize(stop_), "the body's work");
  return stop_.since(start_);
}

Sample Instruments::plain_pair(cudaStream_t stream, const Body& body) {
  const Nanoseconds issue = queue_pair(stream, body);
  return {read_pair(), issue};
}

std::optional<Sample> Instruments::gated_pair(cudaStream_t stream, const Body& body,
                                              Nanoseconds timeout) {
  Nanoseconds issue{};
  {
    const ClosedGate gate({gate_, ++ticket_, timeout}, stream);
    issue = queue_pair(stream, body);
  }
  const Nanoseconds elapsed = read_pair();
  if (gate_.data()->timed_out == ticket_) return {};
  return Sample{elapsed, issue};
}

bool Instruments::waits_for_a_kernel(const std::function<void()>& host_work, Nanoseconds timeout) {
  WARPWATCH_CHECK(cudaDeviceSynchronize());
  {
    const ClosedGate gate({gate_, ++ticket_, timeout, blocks_that_fill_, filling_block},
                          filling_stream_);
    host_work();
  }
  WARPWATCH_CHECK(cudaDeviceSynchronize());
  return gate_.data()->timed_out == ticket_;
}

// It flushes by writing. After a flush by reading, the body's stores would never have to reach
// DRAM.
void Instruments::flush_l2(cudaStream_t stream) {
  // Lines that the body loaded as "evict last" would outlive any amount of writing.
  if (l2_can_persist_) WARPWATCH_CHECK(cudaCtxResetPersistingL2Cache());
  WARPWATCH_CHECK(cudaMemsetAsync(l2_filler_, 0, l2_filler_.bytes(), stream));
}

double Instruments::sm_megahertz(Nanoseconds duration) {
  launch_clock_probe(megahertz_, duration, stream_);
  WARPWATCH_CHECK(cudaStreamSynchronize(stream_));
  return *megahertz_.data();
}

}  // namespace warpwatch::harness
