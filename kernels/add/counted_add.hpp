// An add whose size is decided on the device.
#pragma once

#include "kernels/add/add.hpp"

namespace warpwatch::kernels {

// Stands in for a filter that keeps one element in sixteen.
__host__ __device__ inline std::size_t chosen_count(std::size_t n) { return (n + 15) / 16; }

void choose_count(std::size_t n, std::size_t* count, cudaStream_t stream);

// Launches a thread for each of add.n elements, of which the first *count work.
void add_counted(const Add& add, const std::size_t* count, cudaStream_t stream);

}  // namespace warpwatch::kernels
