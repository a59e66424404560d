// What softmax and layer norm share: a block for each row, wide loads, and two ways to reduce.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cub/block/block_reduce.cuh>

namespace lib {

struct Extent {
  int rows;
  int cols;

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(rows) * cols; }
};

// 16 bytes, which one instruction loads. A row must be a whole number of these.
template <class T>
struct alignas(16) Pack {
  static constexpr int size = 16 / sizeof(T);
  T items[size];
};

template <class T>
__device__ const Pack<T>* packs_of(const T* matrix, unsigned row, int cols) {
  return reinterpret_cast<const Pack<T>*>(matrix + std::size_t{row} * cols);
}

template <class T>
__device__ Pack<T>* packs_of(T* matrix, unsigned row, int cols) {
  return reinterpret_cast<Pack<T>*>(matrix + std::size_t{row} * cols);
}

struct Sum {
  __device__ float operator()(float a, float b) const { return a + b; }
};

struct Max {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

// Both kinds give every thread of the block the result.
template <int block>
struct ByShuffles {
  static constexpr int threads = block;

  template <class Join>
  __device__ static float reduce(float value, Join join) {
    for (int lanes = 16; lanes > 0; lanes /= 2)
      value = join(value, __shfl_xor_sync(~0U, value, lanes));
    if constexpr (threads > 32) {
      __shared__ float of_warp[threads / 32];
      __syncthreads();  // the last reduction may still be reading it
      of_warp[threadIdx.x / 32] = value;
      __syncthreads();
      value = of_warp[0];
      for (int warp = 1; warp < threads / 32; ++warp) value = join(value, of_warp[warp]);
    }
    return value;
  }
};

template <int block>
struct ByCub {
  static constexpr int threads = block;

  template <class Join>
  __device__ static float reduce(float value, Join join) {
    using BlockReduce = cub::BlockReduce<float, threads>;
    __shared__ typename BlockReduce::TempStorage storage;
    __shared__ float result;
    value = BlockReduce(storage).Reduce(value, join);
    if (threadIdx.x == 0) result = value;
    __syncthreads();
    return result;
  }
};

}  // namespace lib
