#pragma once

#include <string>

#include "cases/registry.hpp"

namespace warpwatch::harness {

std::string help_text(const std::string& program, const Groups& groups);

}  // namespace warpwatch::harness
