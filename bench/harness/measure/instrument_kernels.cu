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

__device__ void wait_at_gate(const Gate& gate, std::uint64_t timeout_ns) {
  const std::uint64_t deadline = global_timer_ns() + timeout_ns;
  while (gate.signals->opened != gate.ticket) {
    if (global_timer_ns() > deadline) {
      gate.signals->timed_out = gate.ticket;
      return;
    }
  }
  spin_until(global_timer_ns() + fetch_ns);
  spin_cycles(gate.delay_cycles);
}

__global__ void warpwatch_gate(Gate gate, std::uint64_t timeout_ns) {
  if (threadIdx.x == 0) wait_at_gate(gate, timeout_ns);
  __syncthreads();
}

__global__ void warpwatch_delay(int cycles) { spin_cycles(cycles); }

// Taken on a tick of the timer, so it is exact even where a tick is a microsecond.
__device__ ClockStamp stamp_next_tick() {
  const std::uint64_t time_ns = spin_until(global_timer_ns() + 1);
  return {clock64(), time_ns};
}

__global__ void warpwatch_probe(Probe* probe, std::uint64_t duration_ns) {
  const ClockStamp start = stamp_next_tick();
  std::uint64_t now = start.time_ns;
  std::uint64_t longest_gap = 0;
  while (now < start.time_ns + duration_ns) {
    const std::uint64_t before = now;
    now = global_timer_ns();
    if (now - before > longest_gap) longest_gap = now - before;
  }
  const ClockStamp end = stamp_next_tick();
  std::uint64_t grid_id = 0;
  asm("mov.u64 %0, %%gridid;" : "=l"(grid_id));
  *probe = {megahertz_between(start, end), longest_gap, grid_id};
}

__global__ void warpwatch_clock_stamps(ClockStamp* stamps) {
  unsigned sm = 0;
  asm("mov.u32 %0, %%smid;" : "=r"(sm));
  if (sm < gridDim.x) stamps[sm] = stamp_next_tick();
}

constexpr unsigned sweep_threads = 256;
constexpr unsigned vectors_per_thread = sweep_block_bytes / sizeof(uint4) / sweep_threads;

__global__ void warpwatch_sweep(uint4* zeros, std::uint64_t writes_in_2_to_32,
                                unsigned long long* total_ns) {
  const std::uint64_t start = global_timer_ns();
  uint4* first = zeros + std::size_t{blockIdx.x} * sweep_threads * vectors_per_thread + threadIdx.x;
  if (const std::uint32_t place = blockIdx.x * golden_fraction; place < writes_in_2_to_32) {
    for (std::size_t i = 0; i < vectors_per_thread; ++i) first[i * sweep_threads] = {};
  } else {
    unsigned bits = 0;
    for (std::size_t i = 0; i < vectors_per_thread; ++i) {
      const uint4 vector = first[i * sweep_threads];
      bits |= vector.x | vector.y | vector.z | vector.w;
    }
    if (bits != 0) first->x = 0;  // never, but the compiler must keep the loads
  }
  if (total_ns == nullptr) return;
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total_ns, global_timer_ns() - start);
}

}  // namespace

void launch_gate(const Gate& gate, cudaStream_t stream) {
  warpwatch_gate<<<gate.blocks, gate.threads, 0, stream>>>(
      gate, static_cast<std::uint64_t>(gate.timeout.count()));
  check_launch();
}

void launch_delay(int cycles, cudaStream_t stream) {
  warpwatch_delay<<<1, 1, 0, stream>>>(cycles);
  check_launch();
}

void launch_probe(Probe* probe, Nanoseconds duration, cudaStream_t stream) {
  warpwatch_probe<<<1, 1, 0, stream>>>(probe, static_cast<std::uint64_t>(duration.count()));
  check_launch();
}

void launch_clock_stamps(ClockStamp* stamps, int count, cudaStream_t stream) {
  warpwatch_clock_stamps<<<count, 1, 0, stream>>>(stamps);
  check_launch();
}

void launch_sweep(const Sweep& sweep, cudaStream_t stream) {
  warpwatch_sweep<<<sweep.bytes / sweep_block_bytes, sweep_threads, 0, stream>>>(
      static_cast<uint4*>(sweep.zeros), static_cast<std::uint64_t>(sweep.write_share * 0x1p32),
      sweep.total_ns);
  check_launch();
}

}  // namespace warpwatch::harness
