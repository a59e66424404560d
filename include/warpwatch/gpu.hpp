#pragma once

#include <cstddef>
#include <string>
#include <warpwatch/error.hpp>
#include <warpwatch/time.hpp>

namespace warpwatch {

// The GPU that the run uses.
struct Gpu {
  int ordinal = 0;
  std::string name;
  int compute_capability = 0;  // 90 for 9.0
  int sm_count = 0;
  int threads_per_sm = 0;
  int copy_engines = 0;
  double nominal_mhz = 0;
  std::size_t memory_bytes = 0;
  std::size_t l2_bytes = 0;
  double peak_bytes_per_second = 0;  // DRAM's; 0 if the GPU does not say
  Nanoseconds event_tick{};          // the resolution of events, as measured

  // How many blocks of `block_threads` threads take up every thread slot of every SM.
  [[nodiscard]] int blocks_that_fill(int block_threads) const {
    return sm_count * (threads_per_sm / block_threads);
  }
};

inline int device_attribute(cudaDeviceAttr attribute, int ordinal) {
  int value = 0;
  WARPWATCH_CHECK(cudaDeviceGetAttribute(&value, attribute, ordinal));
  return value;
}

}  // namespace warpwatch
