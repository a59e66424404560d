#pragma once

#include <cstddef>
#include <warpwatch/error.hpp>

namespace warpwatch::kernels {

constexpr unsigned default_block = 256;

// A kernel with a grid-stride loop gets no more blocks than this, which keeps any current GPU busy.
constexpr unsigned most_striding_blocks = 2048;

__host__ __device__ inline unsigned blocks_for(std::size_t threads,
                                               unsigned block = default_block) {
  return threads == 0 ? 1 : static_cast<unsigned>((threads + block - 1) / block);
}

__host__ __device__ inline unsigned striding_blocks_for(std::size_t threads) {
  return threads < std::size_t{most_striding_blocks} * default_block ? blocks_for(threads)
                                                                     : most_striding_blocks;
}

// 64 bits wide, for sizes past 2^31.
__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

template <class Visit>
__device__ void for_each_index(std::size_t n, Visit visit) {
  // Unrolling needs the trip count, a 64-bit division that takes longer than a short kernel's work.
#pragma unroll 1
  for (std::size_t i = thread_index(); i < n; i += std::size_t{gridDim.x} * blockDim.x) visit(i);
}

// The GPU's own version does not tell: a newer GPU also runs older PTX, which lacks the newer code.
template <class Kernel>
bool is_built_for_sm90(Kernel kernel) {
  cudaFuncAttributes attributes{};
  WARPWATCH_CHECK(cudaFuncGetAttributes(&attributes, kernel));
  return attributes.ptxVersion >= 90;
}

}  // namespace warpwatch::kernels
