// Adds pageable arrays on the GPU faster than cudaMemcpy can move them. The driver stages pageable
// memory on one thread; here every core copies small chunks into pinned slots, which a kernel reads
// and writes in place while the core fills its next slot.
#pragma once

#include <warpwatch/warpwatch.hpp>

#include "kernels/add/add.hpp"
#include "kernels/team.hpp"

namespace warpwatch::suite {

class Stager {
 public:
  Stager(std::size_t n, int device);

  [[nodiscard]] int threads() const { return team_.size(); }

  // Returns when host.c is complete. The first slot uses `stream`.
  void add(const kernels::Add& host, cudaStream_t stream);

 private:
  class Slot;

  [[nodiscard]] Slot slot(int index, cudaStream_t first_stream) const;

  int device_;
  std::size_t chunk_;
  kernels::Team team_;
  PinnedArray<float> slots_;
  SideStreams streams_;
};

}  // namespace warpwatch::suite
