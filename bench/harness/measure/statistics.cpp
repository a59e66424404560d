#include "measure/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace warpwatch::harness {
namespace {

double squared_deviations(std::span<const double> values) {
  const double middle = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - middle) * (value - middle);
  return squares;
}

double interpolate(std::span<const double> sorted, double fraction) {
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return std::lerp(sorted[below], sorted[above], position - static_cast<double>(below));
}

// Student's t at 97.5%. Past the table, the series in 1/freedom is right to 0.2%.
double student_t(std::size_t freedom) {
  constexpr std::array table{12.706, 4.303, 3.182, 2.776, 2.571, 2.447};
  if (freedom <= table.size()) return table.at(freedom - 1);
  const double inverse = 1 / static_cast<double>(freedom);
  return 1.96 + inverse * (2.372 + inverse * (2.823 + inverse * 2.556));
}

// Yuen's interval: the variance of a trimmed mean comes from the winsorised samples.
double trimmed_mean_uncertainty(std::vector<double> sorted, std::size_t trimmed) {
  const std::size_t kept = sorted.size() - 2 * trimmed;
  const double low = sorted[trimmed];
  const double high = sorted[trimmed + kept - 1];
  for (double& sample : sorted) sample = std::clamp(sample, low, high);
  const double squares = squared_deviations(sorted);
  return student_t(kept - 1) * std::sqrt(squares / static_cast<double>(kept * (kept - 1)));
}

}  // namespace

double Summary::percentile(double fraction) const { return interpolate(quantiles, fraction); }

// One stall would move a mean, and a median could only be a multiple of the event tick. The trimmed
// mean has neither fault.
Summary summarize(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const std::size_t trimmed = samples.size() / 5;
  Summary summary;
  summary.count = samples.size();
  summary.centre = mean(std::span(samples).subspan(trimmed, samples.size() - 2 * trimmed));
  const auto steps = static_cast<double>(summary.quantiles.size() - 1);
  for (std::size_t i = 0; i < summary.quantiles.size(); ++i) {
    summary.quantiles.at(i) = interpolate(samples, static_cast<double>(i) / steps);
  }
  if (samples.size() > 1) {
    summary.uncertainty = trimmed_mean_uncertainty(std::move(samples), trimmed);
  }
  return summary;
}

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double uncertainty_of_one(std::span<const double> values) {
  const std::size_t freedom = values.size() - 1;
  return student_t(freedom) * std::sqrt(squared_deviations(values) / static_cast<double>(freedom));
}

double resolution(std::vector<double> readings_ns) {
  std::sort(readings_ns.begin(), readings_ns.end());
  double smallest = 0;
  for (std::size_t i = 1; i < readings_ns.size(); ++i) {
    // Events report a float of milliseconds, so equal readings can differ in the last place.
    const double step = std::round(readings_ns[i] - readings_ns[i - 1]);
    if (step > 0 && (smallest == 0 || step < smallest)) smallest = step;
  }
  return smallest;
}

}  // namespace warpwatch::harness
