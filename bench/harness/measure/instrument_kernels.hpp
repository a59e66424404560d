// The harness's own kernels.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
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
  int delay_cycles = 0;  // after it has opened
  int blocks = 1;
  int threads = 1;  // per block; the first waits, and the others only occupy the SM
};

void launch_gate(const Gate& gate, cudaStream_t stream);

// An empty kernel, made longer by `cycles` of the SM clock.
void launch_delay(int cycles, cudaStream_t stream);

// Its multiples, which wrap around at 2^32, cover that range evenly at any count.
constexpr std::uint32_t golden_fraction = 2654435769U;

// For index 0, 1, 2 and so on, numbers below `limit` that are spread in that way.
inline int spread_evenly(std::size_t index, double limit) {
  return static_cast<int>(limit * (static_cast<std::uint32_t>(index) * golden_fraction) / 0x1p32);
}

struct Probe {
  double megahertz;
  std::uint64_t longest_gap_ns;  // in which the kernel did not run
  std::uint64_t grid_id;         // the context counts its launches
};

// Spins for `duration`.
void launch_probe(Probe* probe, Nanoseconds duration, cudaStream_t stream);

struct ClockStamp {
  long long cycles;
  std::uint64_t time_ns;
};

// Both stamps must be from one SM.
__host__ __device__ inline double megahertz_between(const ClockStamp& start,
                                                    const ClockStamp& end) {
  return 1000.0 * static_cast<double>(end.cycles - start.cycles) /
         static_cast<double>(end.time_ns - start.time_ns);
}

// SM i writes stamps[i], if a block lands on it.
void launch_clock_stamps(ClockStamp* stamps, int count, cudaStream_t stream);

constexpr std::size_t sweep_block_bytes = 16384;

// Goes through zeroed memory, and writes a share of its blocks and reads the others.
struct Sweep {
  void* zeros;
  std::size_t bytes;  // a multiple of sweep_block_bytes
  double write_share;
  // If given, each block adds its own time. That sum is exact even where the timer ticks coarsely.
  unsigned long long* total_ns = nullptr;
};

void launch_sweep(const Sweep& sweep, cudaStream_t stream);

}  // namespace warpwatch::harness
