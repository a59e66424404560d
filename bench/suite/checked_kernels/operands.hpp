// The arrays of c = a + b: random inputs, a poisoned output, and the CPU's reference.
#pragma once

#include <warpwatch/warpwatch.hpp>

#include "kernels/add/add.hpp"

namespace warpwatch::suite {

using kernels::Add;

class DeviceOperands {
 public:
  explicit DeviceOperands(std::size_t n, int work = 1);

  [[nodiscard]] const Add& add() const { return add_; }

  // For arrays that a body must fill itself.
  void poison_all() const;

  // The inputs from the host, and the sum to it. `host` is a slice that starts at element `first`.
  void copy_in(const Add& host, std::size_t first, cudaStream_t stream) const;
  void copy_out(const Add& host, std::size_t first, cudaStream_t stream) const;

 private:
  DeviceArray<float> a_;
  DeviceArray<float> b_;
  DeviceArray<float> c_;
  Add add_;
};

// Pinned or pageable. Pinning and touching take longer than most cases, so the arrays are kept for
// the next case, and are valid until the next call for the same kind of memory.
Add host_operands(Memory memory, std::size_t n, int work = 1);

// What the CPU makes of the same inputs. Valid until the next call.
const float* reference_sum(std::size_t n, int work);

// Makes the case verify add.c, which lies in `memory`, and report 12 bytes per element. If the body
// copies its data through `scratch`, that is poisoned too, so that a missing copy fails the check.
void expect_sum(Case& c, const Add& add, Memory memory, const DeviceOperands* scratch = nullptr);

}  // namespace warpwatch::suite
