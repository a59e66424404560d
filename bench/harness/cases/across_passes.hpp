// The statistics that make one result of several passes. Each pass counts once, however many
// samples it took.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>
#include <warpwatch/time.hpp>

#include "measure/statistics.hpp"

namespace warpwatch::harness {

// A pass has too few samples of a long body to trim a stall of the machine from them. So a pass
// that is far slower than all others is left out of the centre. It still widens the interval.
std::optional<std::size_t> stalled_pass(const std::vector<Summary>& passes);

// The mean. Values that are all the same come back exactly.
double centre_of(const std::vector<double>& values);

// The interval comes from how the passes differ. A single pass keeps its own.
Summary summarize_passes(const std::vector<Summary>& passes, Clock clock);

}  // namespace warpwatch::harness
