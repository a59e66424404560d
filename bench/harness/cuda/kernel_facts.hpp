// What the driver knows about the kernels of a captured graph, libraries' kernels included.
#pragma once

#include <array>
#include <string>
#include <vector>
#include <warpwatch/graph.hpp>

namespace warpwatch::harness {

struct LaunchFacts {
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  int registers;     // per thread
  int shared_bytes;  // per block, static and dynamic
  int local_bytes;   // per thread: spilled registers, and arrays that are indexed at run time
  double occupancy;  // the share of an SM's warps that these limits allow

  auto operator<=>(const LaunchFacts&) const = default;
};

struct KernelFacts {
  std::string name;
  LaunchFacts launch;
  int launches = 0;
};

// In the order of their first launches, with equal launches counted together. Empty if the driver
// cannot tell, which is no fault of the case's.
std::vector<KernelFacts> kernels_of(const Graph& graph, int threads_per_sm);

}  // namespace warpwatch::harness
