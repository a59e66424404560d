#include <warpwatch/global_timer.cuh>

#include "kernels/grid.cuh"
#include "kernels/inputs.hpp"
#include "late_producer.hpp"

using namespace warpwatch;

__global__ void late_producer(float* data, std::size_t n) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  spin_until(global_timer_ns() + 200'000);
  const std::size_t i = kernels::thread_index();
  if (i < n) data[i] = kernels::input_at(kernels::Input::a, i);
}

void produce_late(float* data, std::size_t n, cudaStream_t stream) {
  late_producer<<<kernels::blocks_for(n), kernels::default_block, 0, stream>>>(data, n);
  check_launch();
}
