// For what only CUDA's driver API offers.
#pragma once

#include <cuda.h>

#include <stdexcept>

#include "cuda/shared_library.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {

// Null if the driver is too old to have it.
template <class Function>
Function* find_in_driver(const char* name) {
  return find_function<Function>("libcuda.so.1", name);
}

struct DriverError : std::runtime_error {
  using runtime_error::runtime_error;
};

inline void check_driver(CUresult status, const char* call) {
  if (status == CUDA_SUCCESS) return;
  throw DriverError(formatted("{} gave the driver's error {}", call, static_cast<int>(status)));
}

}  // namespace warpwatch::harness
