#include "kernels/chain/chain_step.cuh"

namespace warpwatch::kernels {
namespace {

__global__ void plain_step(Step step) { run_step(step); }

__global__ void programmatic_step(Step step) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
  run_step(step);
}

}  // namespace

void launch_step(const Step& step, cudaStream_t stream) {
  plain_step<<<striding_blocks_for(step.n), default_block, 0, stream>>>(step);
  check_launch();
}

void launch_step_programmatic(const Step& step, cudaStream_t stream) {
  static const bool waits = is_built_for_sm90(programmatic_step);
  if (!waits) throw Unsupported("programmatic launch needs a GPU and code of sm_90 or later");
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{
      striding_blocks_for(step.n), default_block, 0, stream, &overlap, 1};
  WARPWATCH_CHECK(cudaLaunchKernelEx(&config, programmatic_step, step));
}

StepNode::StepNode(const Step& step) : step_(step) {
  parameters_.func = reinterpret_cast<void*>(plain_step);
  parameters_.gridDim = striding_blocks_for(step.n);
  parameters_.blockDim = default_block;
  parameters_.kernelParams = &argument_;
}

}  // namespace warpwatch::kernels
