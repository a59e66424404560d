#include <warpwatch/error.hpp>
#include <warpwatch/global_timer.cuh>

#include "measure/instrument_kernels.hpp"

namespace warpwatch::harness {
namespace {

// The host opens the gate right after its last CUDA call. The gate holds on this much longer, so
// that the GPU has fetched that call's commands.
constexpr std::uint64_t fetch_ns = 2000;

__device__ void spin_cycles(int cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

__device__ void wait_at_gate(GateSignals* signals, std::uint32_t ticket, std::uint64_t timeout_ns) {
  const std::uint64_t deadline = global_timer_ns() + timeout_ns;
  while (signals->opened != ticket) {
    if (global_timer_ns() > deadline) {
      signals->timed_out = ticket;
      return;
    }
  }
  spin_until(global_timer_ns() + fetch_ns);
  // That wait ends on a tick of the timer, so every sample would be rounded the same way. A
  // pseudo-random delay of up to 2,047 cycles spreads their starts over the tick.
  spin_cycles(static_cast<int>(ticket * 2654435761U >> 21U));
}

__global__ void warpwatch_gate(GateSignals* signals, std::uint32_t ticket,
                               std::uint64_t timeout_ns) {
  if (threadIdx.x == 0) wait_at_gate(signals, ticket, timeout_ns);
  __syncthreads();
}

__global__ void warpwatch_delay(int cycles) { spin_cycles(cycles); }

// It starts and ends on a tick of the timer, so it is exact even where a tick is a microsecond.
__global__ void warpwatch_clock_probe(double* megahertz, std::uint64_t duration_ns) {
  const std::uint64_t start = spin_until(global_timer_ns() + 1);
  const long long first_cycle = clock64();
  const std::uint64_t end = spin_until(start + duration_ns);
  const long long cycles = clock64() - first_cycle;
  *megahertz = 1000.0 * static_cast<double>(cycles) / static_cast<double>(end - start);
}

}  // namespace

void launch_gate(const Gate& gate, cudaStream_t stream) {
  warpwatch_gate<<<gate.blocks, gate.threads, 0, stream>>>(
      gate.signals, gate.ticket, static_cast<std::uint64_t>(gate.timeout.count()));
  check_launch();
}

void launch_delay(int cycles, cudaStream_t stream) {
  warpwatch_delay<<<1, 1, 0, stream>>>(cycles);
  check_launch();
}

void launch_clock_probe(double* megahertz, Nanoseconds duration, cudaStream_t stream) {
  warpwatch_clock_probe<<<1, 1, 0, stream>>>(megahertz,
                                             static_cast<std::uint64_t>(duration.count()));
  check_launch();
}

}  // namespace warpwatch::harness
