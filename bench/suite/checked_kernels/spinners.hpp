// Spinning kernels that note when they ran, so that a case can verify their length and order.
#pragma once

#include <vector>
#include <warpwatch/warpwatch.hpp>

#include "kernels/spin/spin.hpp"

namespace warpwatch::suite {

class Spinners {
 public:
  Spinners(std::size_t count, Nanoseconds duration, int blocks = 1)
      : stamps_(count), duration_(duration), blocks_(blocks) {}

  [[nodiscard]] std::size_t size() const { return stamps_.size(); }

  void launch(std::size_t index, cudaStream_t stream) const {
    kernels::spin(duration_, blocks_, stamps_.data() + index, stream);
  }

  // Throws unless each kernel has run for its whole length since the last call. With `follows`
  // above 0, kernel i must also have begun after kernel i - follows ended.
  void verify(std::size_t follows = 0) const;

  // When each kernel began and ended. verify() clears them.
  [[nodiscard]] std::vector<kernels::Stamp> stamps() const { return stamps_.to_host(); }

 private:
  DeviceArray<kernels::Stamp> stamps_;
  Nanoseconds duration_;
  int blocks_;
};

}  // namespace warpwatch::suite
