#include <array>
#include <memory>
#include <warpwatch/array.hpp>

#include "kernels/add/add.hpp"
#include "kernels/grid.cuh"
#include "kernels/inputs.hpp"
#include "timed_kernels.hpp"

namespace warpwatch::peers {
namespace {

using kernels::Add;

constexpr int tile = 16;
constexpr int shared_floats = 15 * 1024;

// a, b and c are square, and `side` is a multiple of `tile`.
__global__ void tiled_gemm(Add arrays, int side) {
  __shared__ float a[tile][tile];
  __shared__ float b[tile][tile];
  const unsigned row = blockIdx.y * tile + threadIdx.y;
  const unsigned column = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int first = 0; first < side; first += tile) {
    a[threadIdx.y][threadIdx.x] = arrays.a[row * side + first + threadIdx.x];
    b[threadIdx.y][threadIdx.x] = arrays.b[(first + threadIdx.y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a[threadIdx.y][k] * b[k][threadIdx.x];
    __syncthreads();
  }
  arrays.c[row * side + column] = sum;
}

__global__ void sum_by_warp(Add arrays) {
  float sum = 0;
  kernels::for_each_index(arrays.n, [&](std::size_t i) { sum += arrays.a[i]; });
  for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_down_sync(~0U, sum, lanes);
  if (threadIdx.x % 32 == 0) arrays.c[kernels::thread_index() / 32] = sum;
}

// Needs more shared memory than the SM is set up for after the gate or the flush.
__global__ void reverse_through_shared(Add arrays) {
  // NOLINTNEXTLINE(clang-diagnostic-undefined-internal): the launch defines it
  extern __shared__ float staged[];
  const std::size_t first = std::size_t{blockIdx.x} * shared_floats;
  for (unsigned i = threadIdx.x; i < shared_floats; i += blockDim.x)
    staged[i] = arrays.a[first + i];
  __syncthreads();
  for (unsigned i = threadIdx.x; i < shared_floats; i += blockDim.x) {
    arrays.c[first + i] = staged[shared_floats - 1 - i];
  }
}

TimedKernel on_arrays(std::string name, std::size_t n,
                      const std::function<void(const Add&, cudaStream_t)>& launch) {
  return {std::move(name), [=]() -> Body {
            using Floats = DeviceArray<float>;
            const std::shared_ptr<std::array<Floats, 3>> owned(
                new std::array<Floats, 3>{Floats(n), Floats(n), Floats(n)});
            const auto& [a, b, c] = *owned;
            kernels::fill_input(kernels::Input::a, a, n, nullptr);
            kernels::fill_input(kernels::Input::b, b, n, nullptr);
            WARPWATCH_CHECK(cudaDeviceSynchronize());
            return [owned, launch, arrays = Add{a, b, c, n}](cudaStream_t stream) {
              launch(arrays, stream);
              check_launch();
            };
          }};
}

TimedKernel gemm(int side) {
  const auto launch = [side](const Add& arrays, cudaStream_t stream) {
    tiled_gemm<<<dim3(side / tile, side / tile), dim3(tile, tile), 0, stream>>>(arrays, side);
  };
  return on_arrays("gemm_" + std::to_string(side), static_cast<std::size_t>(side) * side, launch);
}

void reduce(const Add& arrays, cudaStream_t stream) {
  sum_by_warp<<<512, 256, 0, stream>>>(arrays);
}

void reverse(const Add& arrays, cudaStream_t stream) {
  constexpr int bytes = shared_floats * sizeof(float);
  static const cudaError_t allowed = cudaFuncSetAttribute(
      reverse_through_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  check_cuda(allowed, "cudaFuncSetAttribute");
  reverse_through_shared<<<arrays.n / shared_floats, 512, bytes, stream>>>(arrays);
}

}  // namespace

std::vector<TimedKernel> timed_kernels() {
  return {on_arrays("naive_add_1024", 1 << 10, kernels::add_naive),
          on_arrays("naive_add_65536", 1 << 16, kernels::add_naive),
          on_arrays("naive_add_1048576", 1 << 20, kernels::add_naive),
          on_arrays("naive_add_4194304", 1 << 22, kernels::add_naive),
          on_arrays("tuned_add_300007", 300'007, kernels::add_tuned),
          on_arrays("tuned_add_16777216", 1 << 24, kernels::add_tuned),
          on_arrays("tuned_add_268435456", 1 << 28, kernels::add_tuned),
          on_arrays("cub_add_2000003", 2'000'003, kernels::add_cub),
          gemm(96),
          gemm(512),
          on_arrays("reduction_777777", 777'777, reduce),
          on_arrays("shared_60KiB", std::size_t{128} * shared_floats, reverse)};
}

}  // namespace warpwatch::peers
