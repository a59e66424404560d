#include <warpwatch/error.hpp>
#include <warpwatch/global_timer.cuh>

#include "kernels/spin/spin.hpp"

namespace warpwatch::kernels {
namespace {

__global__ void spin_blocks(std::uint64_t duration_ns, Stamp* stamp) {
  if (threadIdx.x == 0) {
    const std::uint64_t begin = global_timer_ns();
    const std::uint64_t end = spin_until(begin + duration_ns);
    if (stamp != nullptr && blockIdx.x == gridDim.x - 1) *stamp = {begin, end};
  }
  __syncthreads();  // or the other warps would leave, and make room for more blocks
}

__global__ void spin_and_signal(std::uint64_t duration_ns, volatile std::uint32_t* flag,
                                std::uint32_t value) {
  spin_until(global_timer_ns() + duration_ns);
  *flag = value;
}

std::uint64_t whole_ns(Nanoseconds duration) {
  return static_cast<std::uint64_t>(duration.count());
}

}  // namespace

void spin(Nanoseconds duration, int blocks, Stamp* stamp, cudaStream_t stream) {
  spin_blocks<<<blocks, spin_block, 0, stream>>>(whole_ns(duration), stamp);
  check_launch();
}

void spin_then_signal(Nanoseconds duration, volatile std::uint32_t* flag, std::uint32_t value,
                      cudaStream_t stream) {
  spin_and_signal<<<1, 1, 0, stream>>>(whole_ns(duration), flag, value);
  check_launch();
}

}  // namespace warpwatch::kernels
