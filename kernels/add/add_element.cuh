#pragma once

#include "kernels/add/add.hpp"

namespace warpwatch::kernels {

__device__ inline void add_element(const Add& add, std::size_t i) {
  const float b = add.b[i];
  float x = add.a[i] + b;
  for (int step = 1; step < add.work; ++step) x = fmaf(x, decay, b);
  add.c[i] = x;
}

}  // namespace warpwatch::kernels
