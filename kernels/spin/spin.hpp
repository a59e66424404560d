// Kernels of known length.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <warpwatch/time.hpp>

namespace warpwatch::kernels {

constexpr int spin_block = 512;

// When a kernel's last block spun, on the GPU's clock.
struct Stamp {
  std::uint64_t begin_ns;
  std::uint64_t end_ns;
};

// Each block holds `spin_block` threads for `duration`. `stamp` may be null.
void spin(Nanoseconds duration, int blocks, Stamp* stamp, cudaStream_t stream);

// One thread spins, then writes `value` to `flag`, which may be pinned host memory.
void spin_then_signal(Nanoseconds duration, volatile std::uint32_t* flag, std::uint32_t value,
                      cudaStream_t stream);

}  // namespace warpwatch::kernels
