// The timed kernels under NVBench, through its C++ interface.
#include <nvbench/nvbench.cuh>

#include "timed_kernels.hpp"

namespace {

std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  for (const auto& timed : warpwatch::peers::timed_kernels()) names.push_back(timed.name);
  return names;
}

void kernel(nvbench::state& state) {
  for (const auto& timed : warpwatch::peers::timed_kernels()) {
    if (timed.name != state.get_string("kernel")) continue;
    const warpwatch::Body body = timed.allocate();
    state.exec([&](nvbench::launch& launch) { body(launch.get_stream()); });
  }
}

}  // namespace

NVBENCH_BENCH(kernel).add_string_axis("kernel", kernel_names());
