#pragma once

#include <string>
#include <vector>

#include "output/reported_row.hpp"

namespace warpwatch::harness {

// With a column for every counter of any row. Google Benchmark's own CSV has only the first row's.
std::string to_csv(const std::vector<ReportedRow>& rows);

}  // namespace warpwatch::harness
