#include "kernels/add/add_element.cuh"
#include "kernels/add/counted_add.hpp"
#include "kernels/chain/chain_step.cuh"
#include "kernels/device_launch/device_launch.hpp"

// clang-tidy 14 cannot read a launch in device code.
#ifdef __NVCC__
#define WARPWATCH_DEVICE_LAUNCH(kernel, blocks, stream) kernel<<<blocks, default_block, 0, stream>>>
#else
#define WARPWATCH_DEVICE_LAUNCH(kernel, blocks, stream) [](auto...) {}
#endif

namespace warpwatch::kernels {
namespace {

__device__ void keep_launch_error([[maybe_unused]] cudaError_t* error) {
#ifdef __NVCC__
  const cudaError_t status = cudaGetLastError();
  if (status != cudaSuccess) *error = status;
#endif
}

__global__ void tail_step(Step step, int steps_left, cudaError_t* error) {
  run_step(step);
  if (steps_left == 1 || thread_index() != 0) return;
  WARPWATCH_DEVICE_LAUNCH(tail_step, gridDim.x, cudaStreamTailLaunch)
  (step.after(1), steps_left - 1, error);
  keep_launch_error(error);
}

__global__ void child_add(Add add) {
  if (thread_index() < add.n) add_element(add, thread_index());
}

__global__ void choose_and_launch(Add add, cudaError_t* error) {
  add.n = chosen_count(add.n);
  WARPWATCH_DEVICE_LAUNCH(child_add, blocks_for(add.n), cudaStreamFireAndForget)(add);
  keep_launch_error(error);
}

}  // namespace

void launch_tail_chain(const Step& first, int steps, cudaError_t* error, cudaStream_t stream) {
  tail_step<<<striding_blocks_for(first.n), default_block, 0, stream>>>(first, steps, error);
  check_launch();
}

void choose_count_and_add(const Add& add, cudaError_t* error, cudaStream_t stream) {
  choose_and_launch<<<1, 1, 0, stream>>>(add, error);
  check_launch();
}

}  // namespace warpwatch::kernels
