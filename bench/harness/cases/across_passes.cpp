#include "cases/across_passes.hpp"

#include <algorithm>
#include <cmath>

#include "measure/stopping_rule.hpp"

namespace warpwatch::harness {
namespace {

// Times also drift more slowly than a run lasts, which no number of passes averages out. This is
// the variance of that drift, as a share of the variance between passes. diff has the same figures
// as DEVICE_DRIFT_SHARE and HOST_DRIFT_SHARE.
double drift_share(Clock clock) { return clock == Clock::device ? 0.075 : 0.15; }

using PassTimes = std::vector<std::optional<double>>;

// What no pass saw often enough to call recurring does recur, if most passes saw it.
bool stalls_recur(const std::vector<Summary>& passes) {
  const auto with_stalls = std::ranges::count_if(passes, &Summary::stalls_matter);
  return with_stalls >= 3 && 2 * with_stalls > std::ssize(passes);
}

// Once a pass has met slow calls, later ones sample for long enough to meet them too.
void drop_passes_that_missed_slow_calls(const std::vector<Summary>& passes, PassTimes& times) {
  const auto met_some = [](const Summary& pass) { return pass.tail.matters(); };
  const auto first = std::ranges::find_if(passes, met_some);
  const auto count = std::count_if(first, passes.end(), met_some);
  if (count < 2 || 2 * count <= passes.end() - first) return;
  for (auto pass = passes.begin(); pass != first; ++pass) {
    if (static_cast<double>(pass->count) < spacings_of_patience * first->tail.spacing)
      times[pass - passes.begin()] = {};
  }
}

std::optional<std::size_t> find_stalled_pass(const PassTimes& times) {
  if (std::ranges::count_if(times, &std::optional<double>::has_value) < 3) return {};
  const auto slowest = std::ranges::max_element(times);
  const auto is_near = [&](std::optional<double> time) { return time && 1.5 * *time >= **slowest; };
  if (std::ranges::count_if(times, is_near) > 1) return {};
  return slowest - times.begin();
}

}  // namespace

double centre_of(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return std::clamp(mean(values), least, most);
}

PassesSummary summarize_passes(const std::vector<Summary>& passes, Clock clock) {
  if (passes.size() == 1) return {passes.front(), {passes.front().centre}, {}};
  const bool keeps_stalls = stalls_recur(passes);
  PassTimes times;
  for (const Summary& pass : passes) {
    times.emplace_back(keeps_stalls ? pass.centre_with_stalls : pass.centre);
  }
  if (!keeps_stalls) drop_passes_that_missed_slow_calls(passes, times);
  const std::optional<std::size_t> stalled = find_stalled_pass(times);

  Summary all;
  std::vector<double> centres;
  std::vector<double> undisturbed;
  std::vector<double> quantiles;
  std::vector<double> call_shares;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    if (!times[i]) continue;
    const Summary& pass = passes[i];
    centres.push_back(*times[i]);
    if (i != stalled) undisturbed.push_back(*times[i]);
    quantiles.append_range(pass.quantiles);
    const double stall_share = static_cast<double>(pass.stalls) / static_cast<double>(pass.count);
    call_shares.push_back(pass.tail.call_share + (keeps_stalls ? stall_share : 0));
    all.count += pass.count;
    if (!keeps_stalls) all.stalls += pass.stalls;
  }
  const double share = 1 / static_cast<double>(centres.size()) + drift_share(clock);
  all.centre = centre_of(undisturbed);
  all.uncertainty = uncertainty_of_one(centres) * std::sqrt(share);
  all.quantiles = quantiles_of(quantiles);
  all.tail.call_share = mean(call_shares);
  return {all, times, stalled};
}

}  // namespace warpwatch::harness
