// The profiler's record of each kernel. It needs a process of its own, because CUPTI slows every
// launch, even after it is turned off.
#pragma once

#include <cstdint>
#include <vector>

namespace warpwatch::peers {

void start_recording();

// In nanoseconds, of the kernels that have ended since the last call, without our L2 flush.
std::vector<std::uint64_t> take_durations();

}  // namespace warpwatch::peers
