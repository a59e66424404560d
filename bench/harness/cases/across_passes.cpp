#include "cases/across_passes.hpp"

#include <algorithm>
#include <cmath>

namespace warpwatch::harness {
namespace {

// The host's speed also drifts more slowly than a run lasts, which no number of passes averages
// out. This is the variance of that drift, as a share of the variance between passes. diff assumes
// the same.
constexpr double drift_share = 0.15;

}  // namespace

std::optional<std::size_t> stalled_pass(const std::vector<Summary>& passes) {
  if (passes.size() < 3) return {};
  const auto slowest = std::ranges::max_element(passes, {}, &Summary::centre);
  const auto is_near = [&](const Summary& pass) { return 1.5 * pass.centre >= slowest->centre; };
  if (std::ranges::count_if(passes, is_near) > 1) return {};
  return slowest - passes.begin();
}

double centre_of(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return std::clamp(mean(values), least, most);
}

Summary summarize_passes(const std::vector<Summary>& passes, Clock clock) {
  if (passes.size() == 1) return passes.front();
  std::vector<double> centres;
  std::vector<double> quantiles;
  std::size_t samples = 0;
  for (const Summary& pass : passes) {
    centres.push_back(pass.centre);
    quantiles.insert(quantiles.end(), pass.quantiles.begin(), pass.quantiles.end());
    samples += pass.count;
  }
  const double share =
      1 / static_cast<double>(passes.size()) + (clock == Clock::device ? 0 : drift_share);
  const double uncertainty = uncertainty_of_one(centres) * std::sqrt(share);
  if (const auto stalled = stalled_pass(passes)) {
    centres.erase(centres.begin() + static_cast<std::ptrdiff_t>(*stalled));
  }
  return {samples, centre_of(centres), uncertainty, summarize(quantiles).quantiles};
}

}  // namespace warpwatch::harness
