#pragma once

#include <stdexcept>

namespace warpwatch::harness {

// A flag or a group that is refused before anything runs.
struct BadInput : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace warpwatch::harness
