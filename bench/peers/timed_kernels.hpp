// The kernels that every tool times. Each body is one launch.
#pragma once

#include <functional>
#include <string>
#include <vector>
#include <warpwatch/stream.hpp>

namespace warpwatch::peers {

struct TimedKernel {
  std::string name;
  std::function<Body()> allocate;  // the body owns its arrays
};

std::vector<TimedKernel> timed_kernels();

}  // namespace warpwatch::peers
