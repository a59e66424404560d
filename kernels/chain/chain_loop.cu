// Apart from chain.cu, so that only graph_loop loads code that needs the device runtime.
#include "kernels/chain/chain_step.cuh"

namespace warpwatch::kernels {
namespace {

__global__ void loop_step(Step first, int steps, LoopState* state,
                          cudaGraphConditionalHandle loop) {
  const int step = state->step;
  run_step(first.after(step));
  __syncthreads();
  // Only the last block may move the count on: the others have read it by then.
  if (threadIdx.x != 0 || atomicInc(&state->finished_blocks, gridDim.x - 1) != gridDim.x - 1)
    return;
  const bool last = step + 1 == steps;
  state->step = last ? 0 : step + 1;
  if (last) cudaGraphSetConditional(loop, 0);
}

}  // namespace

void launch_loop_step(const Step& first, int steps, LoopState* state,
                      cudaGraphConditionalHandle loop, cudaStream_t stream) {
  loop_step<<<striding_blocks_for(first.n), default_block, 0, stream>>>(first, steps, state, loop);
  check_launch();
}

}  // namespace warpwatch::kernels
