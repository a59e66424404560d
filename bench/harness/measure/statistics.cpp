#include "measure/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "measure/slow_calls.hpp"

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

// Consecutive samples that count as one observation.
struct Block {
  double total = 0;
  double count = 0;
};

// The mean sample, and the interval of a ratio of sums. For blocks of one that is Student's own.
void estimate_centre(const std::vector<Block>& blocks, double tick, Summary& summary) {
  Block all;
  for (const Block& block : blocks) all = {all.total + block.total, all.count + block.count};
  summary.centre = all.total / all.count;
  if (blocks.size() < 2) return;
  double squares = 0;
  for (const Block& block : blocks) {
    squares += std::pow(block.total - summary.centre * block.count, 2);
  }
  const auto size = static_cast<double>(blocks.size());
  const double scatter = student_t(blocks.size() - 1) * std::sqrt(squares * size / (size - 1));
  // Samples that all fall on one tick have no scatter, though a few of them might have fallen on
  // the next.
  summary.uncertainty = std::hypot(scatter, 2 * tick) / all.count;
}

std::vector<bool> mark_samples(std::size_t count, std::span<const SlowSpell> spells) {
  std::vector<bool> marked(count);
  for (const SlowSpell& spell : spells) {
    for (std::size_t i = spell.begin; i < spell.end; ++i) marked[i] = true;
  }
  return marked;
}

// A series that stops between two slow calls has too few or too many of them, so the mean is taken
// over whole cycles. That would be wrong if they came in only a part of the series.
bool cycles_cover(const std::vector<std::size_t>& ends, std::size_t count) {
  std::size_t longest = 0;
  for (std::size_t i = 1; i < ends.size(); ++i) longest = std::max(longest, ends[i] - ends[i - 1]);
  return ends.front() <= longest && count - ends.back() <= longest;
}

std::vector<Block> blocks_of(std::span<const double> samples, const std::vector<bool>& left_out,
                             std::vector<std::size_t> cycle_ends = {}) {
  std::vector<Block> blocks;
  const auto add_block = [&](std::size_t begin, std::size_t end) {
    Block block;
    for (std::size_t i = begin; i < end; ++i) {
      if (!left_out[i]) block = {block.total + samples[i], block.count + 1};
    }
    if (block.count > 0) blocks.push_back(block);
  };
  // The last spell may have been cut short.
  if (cycle_ends.size() > 3 && cycle_ends.back() == samples.size()) cycle_ends.pop_back();
  if (!cycle_ends.empty() && cycles_cover(cycle_ends, samples.size())) {
    for (std::size_t i = 1; i < cycle_ends.size(); ++i) add_block(cycle_ends[i - 1], cycle_ends[i]);
  } else {
    for (std::size_t i = 0; i < samples.size(); ++i) add_block(i, i + 1);
  }
  return blocks;
}

Tail tail_of(std::span<const double> samples, const SlowSpells& spells) {
  if (spells.recurring.empty()) return {};
  const auto count = static_cast<double>(samples.size());
  const auto slow = std::ranges::count(mark_samples(samples.size(), spells.recurring), true);
  const double total = mean(samples) * count - total_excess(spells.stalls);
  return {static_cast<double>(slow) / count, total_excess(spells.recurring) / total,
          count / static_cast<double>(spells.cycle_ends().size())};
}

}  // namespace

double Summary::percentile(double fraction) const { return interpolate(quantiles, fraction); }

Summary summarize(std::span<const double> samples, double tick) {
  const SlowSpells spells = find_slow_spells(samples, tick);
  const std::vector<bool> stalled = mark_samples(samples.size(), spells.stalls);
  Summary summary;
  summary.count = samples.size();
  summary.quantiles = quantiles_of({samples.begin(), samples.end()});
  summary.tail = tail_of(samples, spells);
  summary.stalls = std::ranges::count(stalled, true);
  estimate_centre(summary.tail.matters() ? blocks_of(samples, stalled, spells.cycle_ends())
                                         : blocks_of(samples, stalled),
                  tick, summary);
  summary.centre_with_stalls =
      summary.centre + total_excess(spells.stalls) / static_cast<double>(samples.size());
  return summary;
}

double usual_mean(std::span<const double> samples, double tick) {
  const SlowSpells spells = find_slow_spells(samples, tick);
  const std::vector<bool> stalled = mark_samples(samples.size(), spells.stalls);
  const std::vector<bool> recurring = mark_samples(samples.size(), spells.recurring);
  std::vector<double> usual;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!stalled[i] && !recurring[i]) usual.push_back(samples[i]);
  }
  return mean(usual);
}

Quantiles quantiles_of(std::vector<double> values) {
  std::ranges::sort(values);
  Quantiles quantiles{};
  const auto steps = static_cast<double>(quantiles.size() - 1);
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    quantiles.at(i) = interpolate(values, static_cast<double>(i) / steps);
  }
  return quantiles;
}

double median(std::span<const double> values) {
  std::vector copy(std::from_range, values);
  const auto middle = copy.begin() + static_cast<std::ptrdiff_t>((copy.size() - 1) / 2);
  std::nth_element(copy.begin(), middle, copy.end());
  return *middle;
}

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double uncertainty_of_one(std::span<const double> values) {
  const std::size_t freedom = values.size() - 1;
  return student_t(freedom) * std::sqrt(squared_deviations(values) / static_cast<double>(freedom));
}

// A stray reading can fall between two ticks, so the rarest tenth of the readings has no say.
double resolution(std::span<const double> readings_ns) {
  std::map<double, std::size_t> counts;
  // Events report a float of milliseconds, so equal readings can differ in the last place.
  for (const double reading : readings_ns) ++counts[std::round(reading)];
  std::multimap<std::size_t, double, std::greater<>> by_count;
  for (const auto& [reading, count] : counts) by_count.emplace(count, reading);

  std::vector<double> common;
  std::size_t covered = 0;
  for (const auto& [count, reading] : by_count) {
    if (common.size() >= 2 && 10 * covered >= 9 * readings_ns.size()) break;
    common.push_back(reading);
    covered += count;
  }
  std::ranges::sort(common);
  double smallest = 0;
  for (std::size_t i = 1; i < common.size(); ++i) {
    const double step = common[i] - common[i - 1];
    if (smallest == 0 || step < smallest) smallest = step;
  }
  return smallest;
}

}  // namespace warpwatch::harness
