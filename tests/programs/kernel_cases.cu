// Kernels whose attributes are known. With SPILL set, `busy` gets too few registers.
#include <cstdlib>
#include <warpwatch/warpwatch.hpp>

using namespace warpwatch;

extern "C" __global__ void f(float* data) {
  __shared__ float fixed[256];
  extern __shared__ float more[];
  fixed[threadIdx.x] = more[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = fixed[255 - threadIdx.x] + more[0];
}

namespace {

constexpr int threads = 256;
constexpr int live_values = 96;

__device__ __forceinline__ void stir(float* data, int rounds) {
  float* own = data + (blockIdx.x * threads * live_values + threadIdx.x);
  float values[live_values];
#pragma unroll
  for (int i = 0; i < live_values; ++i) values[i] = own[i * threads];
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < live_values; ++i) {
      values[i] = 0.5F * (values[i] + values[(i + 1) % live_values]);
    }
  }
#pragma unroll
  for (int i = 0; i < live_values; ++i) own[i * threads] = values[i];
}

// Asking for more blocks on an SM leaves each thread fewer registers.
template <int blocks_per_sm>
__global__ void __launch_bounds__(threads, blocks_per_sm) busy(float* data, int rounds) {
  stir(data, rounds);
}

void spill(Case& c) {
  const int blocks = c.gpu().sm_count;
  const auto data = c.input<float>(std::size_t{threads} * live_values * blocks);
  const auto kernel = std::getenv("SPILL") != nullptr ? busy<4> : busy<1>;
  c.time([&](cudaStream_t stream) { kernel<<<blocks, threads, 0, stream>>>(data, 200); });
}

void known(Case& c) {
  const DeviceArray<float> data(256);
  c.time([&](cudaStream_t stream) {
    for (const unsigned rows : {3, 1, 3}) f<<<dim3(2, rows), 256, 2048, stream>>>(data);
  });
}

WARPWATCH("facts/spill", "Why is it slower?").variant("busy", spill);
WARPWATCH("facts/known", "What does it launch?").variant("f", known).with_graph();

}  // namespace
