// c = a + b, on the GPU and on the CPU, bit for bit the same.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace warpwatch::kernels {

constexpr float decay = 0.9999F;

// c = a + b, then work - 1 times c = fma(c, decay, b). c may be a.
struct Add {
  const float* a;
  const float* b;
  float* c;
  std::size_t n;
  int work = 1;

  [[nodiscard]] std::size_t array_bytes() const { return n * sizeof(float); }

  // The part that starts at `first` and has at most `count` elements.
  [[nodiscard]] Add slice(std::size_t first, std::size_t count) const {
    first = first < n ? first : n;
    return {a + first, b + first, c + first, count < n - first ? count : n - first, work};
  }
};

// One element per thread.
void add_naive(const Add& add, cudaStream_t stream);

void add_tuned(const Add& add, cudaStream_t stream);

// For arrays in pinned host memory. Many blocks would write to the host in bursts. Those delay the
// GPU's read requests, which cross PCIe in the same direction.
void add_with_few_blocks(const Add& add, unsigned most_blocks, cudaStream_t stream);

// A `most_blocks` that keeps up with PCIe 5 without writing in bursts.
inline unsigned pacing_blocks(const Add& add) { return 4 + add.work / 16; }

// Ignores `work`. Throws Unsupported where CUB has no DeviceTransform.
void add_cub(const Add& add, cudaStream_t stream);

// c = a + b, then times - 1 times c = c + b, each through global memory. Ignores `work`.
void add_repeatedly(const Add& add, int times, cudaStream_t stream);

}  // namespace warpwatch::kernels
