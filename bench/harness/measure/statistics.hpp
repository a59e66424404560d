#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace warpwatch::harness {

// From the least sample to the greatest, in steps of 1%.
using Quantiles = std::array<double, 101>;

// The slow calls that recur in a series.
struct Tail {
  double call_share = 0;
  double time_share = 0;  // of what they take beyond usual calls
  double spacing = 0;     // in samples, between the greatest of them

  // Whether a mean that missed them would be wrong.
  [[nodiscard]] bool matters() const { return time_share > 0.05; }
};

struct Summary {
  std::size_t count = 0;
  double centre = 0;                  // the mean, with recurring slow calls and without stalls
  std::optional<double> uncertainty;  // half of the centre's 95% interval; needs two samples
  Quantiles quantiles{};              // of all samples
  Tail tail{};
  std::size_t stalls = 0;
  double centre_with_stalls = 0;

  [[nodiscard]] bool stalls_matter() const { return centre_with_stalls > 1.1 * centre; }
  [[nodiscard]] double percentile(double fraction) const;
};

// No list below may be empty. `tick` is the resolution of the samples' clock.

// `samples` are in the order in which they were taken.
Summary summarize(std::span<const double> samples, double tick = 0);

// The mean without any slow sample, for work of the harness's own, which has no slow calls.
double usual_mean(std::span<const double> samples, double tick = 0);

double mean(std::span<const double> values);

// Of an even number, the lower of the two in the middle.
double median(std::span<const double> values);

Quantiles quantiles_of(std::vector<double> values);

// How far one of two or more values may lie from the true one, with 95% confidence.
double uncertainty_of_one(std::span<const double> values);

// The smallest step between common readings, or 0 if they are all the same.
double resolution(std::span<const double> readings_ns);

}  // namespace warpwatch::harness
