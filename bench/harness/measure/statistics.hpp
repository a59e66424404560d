#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace warpwatch::harness {

struct Summary {
  std::size_t count = 0;
  double centre = 0;                   // the 20% trimmed mean
  std::optional<double> uncertainty;   // half of the centre's 95% interval; needs two samples
  std::array<double, 41> quantiles{};  // from the least sample to the greatest, in steps of 2.5%

  [[nodiscard]] double percentile(double fraction) const;
};

// `samples` must not be empty.
Summary summarize(std::vector<double> samples);

// `values` must not be empty.
double mean(std::span<const double> values);

// How far one of two or more values may lie from the true one, with 95% confidence.
double uncertainty_of_one(std::span<const double> values);

// The smallest step between readings, or 0 if they are all the same.
double resolution(std::vector<double> readings_ns);

}  // namespace warpwatch::harness
