#pragma once

#include <string>
#include <vector>

#include "cases/tracer.hpp"

namespace warpwatch::harness {

// The --timeline file, which Perfetto opens: a process per case, and a thread per stream.
std::string chrome_trace(const std::vector<Timeline>& timelines);

}  // namespace warpwatch::harness
