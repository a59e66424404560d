// The harness's own kernels.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <warpwatch/time.hpp>

namespace warpwatch::harness {

// Lives in pinned memory. Each use of the gate has a new ticket, so nothing needs clearing.
struct GateSignals {
  volatile std::uint32_t opened;
  volatile std::uint32_t timed_out;
};

// A kernel that holds its stream until the host writes `ticket` to `signals->opened`.
struct Gate {
  GateSignals* signals;
  std::uint32_t ticket;
  Nanoseconds timeout;
  int blocks = 1;
  int threads = 1;  // per block; the first waits, and the others only occupy the SM
};

void launch_gate(const Gate& gate, cudaStream_t stream);

// An empty kernel, made longer by `cycles` of the SM clock.
void launch_delay(int cycles, cudaStream_t stream);

// Counts SM cycles over `duration`.
void launch_clock_probe(double* megahertz, Nanoseconds duration, cudaStream_t stream);

}  // namespace warpwatch::harness
