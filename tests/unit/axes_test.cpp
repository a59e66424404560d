#include "cases/axes.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "cases/bad_input.hpp"

namespace warpwatch::harness {
namespace {

Values parsed(const std::string& flag) {
  AxisOverrides overrides;
  parse_axis(flag, overrides);
  return overrides.begin()->second;
}

Groups capped_group() {
  GroupSpec group;
  group.name = "f/g";
  group.axes = {{"n", {10, 100}, {1, 5000}}, {"work", {1, 50}, {}}};
  group.caps = {{"n", "work", 1000}};
  group.variants = {{"v", {}}};
  return {group};
}

std::vector<Values> grid(const AxisOverrides& overrides) {
  std::vector<Values> values;
  for (const CaseSpec& spec : expand(capped_group(), overrides)) values.push_back(spec.values);
  return values;
}

TEST(Axis, ReadsNumbersAndPowersOnce) {
  EXPECT_EQ(parsed("n=1000,2^20,10^3,0"), (Values{1000, 1 << 20, 0}));
}

TEST(Axis, RefusesAnythingElse) {
  for (const char* flag :
       {"n", "=1", "n=", "n=1,", "n=,1", "n=-1", "n=-0", "n=+1", "n=1.5", "n=1e3", "n=2^", "n=^2",
        "n=2^63", "n=2^2^2", "n= 1", "n=1k", "n=10^19", "n=99999999999999999999"}) {
    EXPECT_THROW(parsed(flag), BadInput) << flag;
  }
}

TEST(Axis, ReadsBackWhatItPrints) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto value = static_cast<std::int64_t>(trial % 2 == 0 ? 1ULL << random() % 63
                                                                : random() >> (1 + random() % 63));
    EXPECT_EQ(parsed("n=" + axis_value_text(value)), Values{value});
  }
}

TEST(Axis, RandomTextIsRefusedOrGivesValuesFromZero) {
  std::mt19937 random(2);
  const std::string_view letters = "0123456789^,-= x";
  int accepted = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    std::string flag = "n=";
    for (auto length = random() % 8; length > 0; --length)
      flag += letters[random() % letters.size()];
    try {
      for (const std::int64_t value : parsed(flag)) EXPECT_GE(value, 0) << flag;
      EXPECT_EQ(flag.find_first_of("-= x", 2), std::string::npos) << flag;
      ++accepted;
    } catch (const BadInput&) {
    }
  }
  EXPECT_GT(accepted, 1000);
}

TEST(Cases, AreNamedByGroupVariantAndAxes) {
  EXPECT_EQ(expand(capped_group(), {}).front().row_name(), "f/g/v/n:10/work:1/manual_time");
}

TEST(Cases, ACapDropsOnlyDefaults) {
  EXPECT_EQ(grid({}), (std::vector<Values>{{10, 1}, {10, 50}, {100, 1}}));
  EXPECT_EQ(grid({{"n", {4000}}}), (std::vector<Values>{{4000, 1}}));
  EXPECT_EQ(grid({{"n", {4000}}, {"work", {50}}}), (std::vector<Values>{{4000, 50}}));
}

TEST(Cases, LimitsAndUnknownAxesAreRefused) {
  const Groups groups = capped_group();
  EXPECT_THROW(expand(groups, {{"m", {1}}}), BadInput);
  EXPECT_THROW(require_within_limits(expand(groups, {{"n", {0}}}).front()), BadInput);
  EXPECT_THROW(require_within_limits(expand(groups, {{"n", {5001}}}).front()), BadInput);
  EXPECT_NO_THROW(require_within_limits(expand(groups, {{"n", {5000}}}).front()));
}

TEST(Cases, TooManyAreRefused) {
  Values many(5000);
  std::ranges::iota(many, 1);
  EXPECT_THROW(grid({{"n", many}, {"work", many}}), BadInput);
}

TEST(Cases, TwoWithOneNameAreRefused) {
  Groups groups = capped_group();
  groups.push_back(groups.front());
  EXPECT_THROW(expand(groups, {}), BadInput);
}

TEST(Cases, WithGraphAddsTwoSpanVariants) {
  Groups groups = capped_group();
  groups.front().with_graph = true;
  const std::vector<VariantSpec> variants = groups.front().all_variants();
  ASSERT_EQ(variants.size(), 3);
  EXPECT_EQ(variants[1].name, "v_direct");
  EXPECT_EQ(variants[1].clock, Clock::span);
  EXPECT_TRUE(variants[2].replays_graph);
}

}  // namespace
}  // namespace warpwatch::harness
