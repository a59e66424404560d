#include "driver/passes/plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "driver/passes/layout.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

struct Played {
  std::vector<std::size_t> pass_sizes;  // in cases
  std::vector<int> visits;              // by case
  Nanoseconds elapsed{};
};

// Each two cases are a point.
Played play(const std::vector<Nanoseconds>& costs, Nanoseconds start_cost,
            std::optional<int> fixed = {}) {
  std::vector<Point> points((costs.size() + 1) / 2);
  for (std::size_t i = 0; i < costs.size(); ++i) points[i / 2].push_back(i);
  PassPlan plan(points, fixed);
  Played played{{}, std::vector<int>(costs.size())};
  do {
    const std::vector<Point> pass = plan.next_pass(played.elapsed, start_cost);
    played.elapsed += start_cost;
    played.pass_sizes.push_back(0);
    for (const Point& point : pass) {
      for (const std::size_t index : point) {
        plan.note_visit(index, costs[index]);
        played.elapsed += costs[index];
        ++played.visits[index];
        ++played.pass_sizes.back();
      }
    }
  } while (!plan.is_last());
  return played;
}

TEST(PassPlan, AnyRunKeepsItsBudgetAndItsWholePasses) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::lognormal_distribution<double> cost_ns(13 + trial % 7, 1.5);
    std::vector<Nanoseconds> costs(1 + random() % (trial % 2 == 0 ? 10 : 1000));
    for (Nanoseconds& cost : costs) cost = Nanoseconds(cost_ns(random));
    const Nanoseconds start_cost = 1ms * (1 + random() % 500);
    const Played played = play(costs, start_cost);

    const Nanoseconds least =
        PassPlan::whole_passes * std::reduce(costs.begin(), costs.end(), start_cost);
    EXPECT_LE(played.elapsed, std::max(least, time_budget(costs.size())) + 1us);
    EXPECT_EQ(played.pass_sizes.front(), costs.size());
    EXPECT_EQ(played.pass_sizes.back(), costs.size());
    EXPECT_GE(std::ranges::min(played.visits), PassPlan::whole_passes);
    EXPECT_LE(played.pass_sizes.size(), PassPlan::most_passes);
    for (std::size_t i = 1; i < costs.size(); i += 2)
      EXPECT_EQ(played.visits[i], played.visits[i - 1]);
  }
}

TEST(PassPlan, SpareTimeGoesToTheCheapCasesOnBothSidesOfTheMiddle) {
  std::vector<Nanoseconds> costs(100, 1ms);
  costs[0] = time_budget(costs.size()) / 4;
  const Played played = play(costs, 100ms);
  EXPECT_EQ(played.pass_sizes, (std::vector<std::size_t>{100, 98, 98, 98, 100, 98, 98, 98, 100}));
  EXPECT_EQ(played.visits[0], 3);
}

TEST(PassPlan, TheCostlyCasesOfAMiddlingRunGetEveryPass) {
  std::vector<Nanoseconds> costs(100, 18ms);
  std::fill_n(costs.begin(), 8, 150ms);
  EXPECT_EQ(play(costs, 300ms).visits, std::vector(100, PassPlan::most_passes));
}

TEST(PassPlan, AGivenNumberOfPassesIgnoresTheBudget) {
  EXPECT_EQ(play({1h, 1ms, 1ms}, 1s, 12).visits, std::vector(3, 12));
  EXPECT_EQ(play({1ms}, 1ms, 1).visits, std::vector{1});
}

TEST(PassLayout, ARequestedCountOrTimeIsThatOfTheWholeRow) {
  for (std::size_t count = 1; count < 40; ++count) {
    Options options;
    options.sampling.count = count;
    const PassLayout layout(options, 1, false);
    std::size_t total = 0;
    for (int pass = 0; pass < *layout.passes(); ++pass) {
      EXPECT_GT(layout.request_for(pass).sampling.count, 0);
      total += *layout.request_for(pass).sampling.count;
    }
    EXPECT_EQ(total, count);
  }
  Options options;
  options.sampling.time = 1s;
  options.passes = 4;
  EXPECT_EQ(PassLayout(options, 1, false).request_for(0).sampling.time, 250ms);
  options.passes.reset();
  options.repetitions = 4;
  EXPECT_EQ(PassLayout(options, 1, false).request_for(3).sampling.time, 1s);
}

}  // namespace
}  // namespace warpwatch::harness
