#pragma once

#include "kernels/chain/chain.hpp"
#include "kernels/grid.cuh"

namespace warpwatch::kernels {

// No __restrict__: it would let the loads move above a wait or a barrier.
__device__ inline void run_step(const Step& step) {
  for_each_index(step.n, [&](std::size_t i) {
    const std::size_t source = i + step.shift();
    const float value = step.in[source < step.n ? source : source - step.n];
    step.out[i] = from_bits(to_bits(value) * Step::multiplier + step.addend);
  });
}

}  // namespace warpwatch::kernels
