#include "kernels/grid.cuh"
#include "kernels/inputs.hpp"

namespace warpwatch::kernels {
namespace {

__global__ void fill(Input input, float* data, std::size_t n) {
  for_each_index(n, [&](std::size_t i) { data[i] = input_at(input, i); });
}

}  // namespace

void fill_input(Input input, float* device_data, std::size_t n, cudaStream_t stream) {
  fill<<<striding_blocks_for(n), default_block, 0, stream>>>(input, device_data, n);
  check_launch();
}

}  // namespace warpwatch::kernels
