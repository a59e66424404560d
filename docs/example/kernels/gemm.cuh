// out = a * b, all in rows, with sums in float. It uses no tensor cores.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstddef>

namespace lib {

struct Shape {
  unsigned m;
  unsigned n;
  unsigned k;
};

// A block is this many threads square, and takes this many values of k in a step.
constexpr unsigned side = 16;

template <class T>
__device__ float at_or_zero(const T* matrix, unsigned row, unsigned col, unsigned rows,
                            unsigned cols) {
  return row < rows && col < cols ? static_cast<float>(matrix[std::size_t{row} * cols + col]) : 0;
}

template <class T, unsigned tile>
__global__ void gemm_tiles(const T* a, const T* b, T* out, Shape shape) {
  constexpr unsigned each = tile / side;  // a thread's share is this many results square
  __shared__ float a_tile[tile][side];
  __shared__ float b_tile[side][tile];
  const auto [m, n, k] = shape;
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned row = blockIdx.y * tile + y;
  const unsigned col = blockIdx.x * tile + x;
  float sums[each * each] = {};
  for (unsigned first = 0; first < k; first += side) {
    for (unsigned i = 0; i < tile; i += side) {
      a_tile[y + i][x] = at_or_zero(a, row + i, first + x, m, k);
      b_tile[y][x + i] = at_or_zero(b, first + y, col + i, k, n);
    }
    __syncthreads();
    for (unsigned step = 0; step < side; ++step) {
#pragma unroll
      for (unsigned i = 0; i < each * each; ++i) {
        sums[i] += a_tile[y + i / each * side][step] * b_tile[step][x + i % each * side];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (unsigned i = 0; i < each * each; ++i) {
    const std::size_t out_row = row + i / each * side;
    const std::size_t out_col = col + i % each * side;
    if (out_row < m && out_col < n) out[out_row * n + out_col] = T(sums[i]);
  }
}

template <class T, unsigned tile>
void gemm(const T* a, const T* b, T* out, Shape shape, cudaStream_t stream) {
  const dim3 grid((shape.n + tile - 1) / tile, (shape.m + tile - 1) / tile);
  gemm_tiles<T, tile><<<grid, dim3(side, side), 0, stream>>>(a, b, out, shape);
}

}  // namespace lib
