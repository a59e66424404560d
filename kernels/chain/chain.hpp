// A chain of dependent steps, and every way to issue it.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "kernels/inputs.hpp"

namespace warpwatch::kernels {

// out[i] = multiplier * in[i + n/2 + 1] + addend, modulo 2^24. It reads half an array away, so from
// another block's output. The map is a bijection, so one stale read changes the final result.
struct Step {
  static constexpr std::uint32_t multiplier = 1664525;

  float* in;
  float* out;
  std::size_t n;
  std::uint32_t addend;

  [[nodiscard]] __host__ __device__ std::size_t shift() const { return n > 2 ? n / 2 + 1 : n - 1; }

  // The two arrays swap roles at each step.
  [[nodiscard]] __host__ __device__ Step after(std::int64_t steps) const {
    return steps % 2 == 0 ? *this : Step{out, in, n, addend};
  }
};

// The result of `steps` steps on Input::a, in closed form.
class ChainReference {
 public:
  ChainReference(const Step& first, int steps)
      : n_(first.n), offset_(first.shift() * steps % first.n) {
    for (int i = 0; i < steps; ++i) {
      multiplier_ *= Step::multiplier;
      addend_ = addend_ * Step::multiplier + first.addend;
    }
  }

  float operator()(std::size_t i) const {
    // Wraps around with a mask, because not every x86 CPU can compare vectors of 64-bit numbers.
    const std::size_t past_end = i + offset_ - n_;
    const std::size_t source = past_end + (n_ & -(past_end >> 63U));
    return from_bits(to_bits(input_at(Input::a, source)) * multiplier_ + addend_);
  }

 private:
  std::size_t n_;
  std::size_t offset_;
  std::uint32_t multiplier_ = 1;
  std::uint32_t addend_ = 0;
};

void launch_step(const Step& step, cudaStream_t stream);

// May start before the kernel ahead of it ends, and waits for it on the device. Throws Unsupported
// unless the code was built for sm_90 or later.
void launch_step_programmatic(const Step& step, cudaStream_t stream);

// The launch of a step as a graph node.
class StepNode {
 public:
  explicit StepNode(const Step& step);
  StepNode(const StepNode&) = delete;
  StepNode& operator=(const StepNode&) = delete;

  [[nodiscard]] const cudaKernelNodeParams* parameters() const { return &parameters_; }

 private:
  Step step_;
  void* argument_ = &step_;
  cudaKernelNodeParams parameters_{};
};

// In device memory, and zero between runs.
struct LoopState {
  int step;
  unsigned finished_blocks;
};

// The body of a graph's `while` node: runs the next step, and ends the loop after the last.
void launch_loop_step(const Step& first, int steps, LoopState* state,
                      cudaGraphConditionalHandle loop, cudaStream_t stream);

// All steps in one kernel.
class PersistentChain {
 public:
  PersistentChain(const Step& first, int steps, int device);

  // Whether the grid is one cluster, which passes the data through shared memory.
  [[nodiscard]] bool is_one_cluster() const { return is_one_cluster_; }

  void launch(cudaStream_t stream) const;

 private:
  Step first_;
  int steps_;
  bool is_one_cluster_ = false;
  unsigned cooperative_blocks_ = 0;
};

}  // namespace warpwatch::kernels
