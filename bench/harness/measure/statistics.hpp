#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace warpwatch::harness {

struct Summary {
  std::size_t count = 0;
  double centre = 0;                  // the 20% trimmed mean
  std::optional<double> uncertainty;  // half of the centre's 95% interval; needs two samples
  double p05 = 0;
  double p50 = 0;
  double p95 = 0;
};

// `samples` must not be empty.
Summary summarize(std::vector<double> samples);

// The smallest step between readings, or 0 if they are all the same.
double resolution(std::vector<double> readings_ns);

}  // namespace warpwatch::harness
