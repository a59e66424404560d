#include "kernels/add/add_element.cuh"
#include "kernels/add/counted_add.hpp"
#include "kernels/chain/chain_step.cuh"
#include "kernels/device_launch/device_launch.hpp"

namespace warpwatch::kernels {
namespace {

__device__ void keep_launch_error(cudaError_t* error) {
  const cudaError_t status = cudaGetLastError();
  if (status != cudaSuccess) *error = status;
}

// NOLINTBEGIN(misc-no-recursion, modernize-use-nullptr): it takes device launches for calls
__global__ void tail_step(Step step, int steps_left, cudaError_t* error) {
  run_step(step);
  if (steps_left == 1 || thread_index() != 0) return;
  tail_step<<<gridDim.x, default_block, 0, cudaStreamTailLaunch>>>(step.after(1), steps_left - 1,
                                                                   error);
  keep_launch_error(error);
}

__global__ void child_add(Add add) {
  if (thread_index() < add.n) add_element(add, thread_index());
}

__global__ void choose_and_launch(Add add, cudaError_t* error) {
  add.n = chosen_count(add.n);
  child_add<<<blocks_for(add.n), default_block, 0, cudaStreamFireAndForget>>>(add);
  keep_launch_error(error);
}
// NOLINTEND(misc-no-recursion, modernize-use-nullptr)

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
