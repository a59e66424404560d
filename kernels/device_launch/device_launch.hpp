// Kernels that launch kernels. A launch that fails on the device tells the host nothing, so each
// stores its error in `error`, in device memory.
#pragma once

#include "kernels/add/add.hpp"
#include "kernels/chain/chain.hpp"

namespace warpwatch::kernels {

void launch_tail_chain(const Step& first, int steps, cudaError_t* error, cudaStream_t stream);

// As choose_count() and add_counted(), with a grid that the first kernel sizes and launches.
void choose_count_and_add(const Add& add, cudaError_t* error, cudaStream_t stream);

}  // namespace warpwatch::kernels
