// Time is the mean call: slow calls that recur are in it, and stalls are not.
#include <gtest/gtest.h>

#include <random>

#include "simulated_visit.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

TEST(SlowCalls, CountIfTheyRecurAsRarelyAsOneInFifty) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(0, 1);
  for (int trial = 0; trial < 1500; ++trial) {
    const double usual = 1e3 * std::pow(100, uniform(random));
    const double extra = usual * std::pow(2000, uniform(random)) / 2;
    const int period = 2 + static_cast<int>(random() % 49);
    const int phase = static_cast<int>(random() % period);
    const Clock clock = std::array{Clock::device, Clock::span, Clock::host}.at(trial % 3);
    const Share share =
        std::array{Share::whole, Share::one_pass, Share::in_turns}.at(trial / 3 % 3);
    const auto time_of = [&](int call) {
      return (usual + (call % period == phase ? extra : 0)) * (0.99 + 0.02 * uniform(random));
    };
    const double truth = usual + extra / period;
    ASSERT_NEAR(visit(clock, {.share = share}, time_of).summary.centre, truth, 0.1 * truth)
        << usual << " ns, and " << extra << " more in one call of " << period;
  }
}

TEST(SlowCalls, ALaterPassMeetsThoseThatAnEarlierOneFound) {
  const auto time_of = [](int call) { return call % 50 == 49 ? 1100e3 : 100e3; };
  SamplingRequest request{.share = Share::one_pass};
  request.slow_call_spacing = visit(Clock::device, request, time_of).summary.tail.spacing;
  request.is_first_pass = false;
  EXPECT_NEAR(visit(Clock::device, request, time_of).summary.centre, 120e3, 1);
}

TEST(SlowCalls, AreFoundWhenTheyAreMostCalls) {
  const auto time_of = [](int call) { return call % 3 == 0 ? 20e3 : 2020e3; };
  const Summary summary = visit(Clock::device, {.share = Share::one_pass}, time_of).summary;
  EXPECT_NEAR(summary.centre, 1353e3, 1e3);
  EXPECT_DOUBLE_EQ(std::round(summary.tail.spacing), 3);
}

TEST(SlowCalls, OfTwoKindsBothCountInALaterPass) {
  const auto time_of = [](int call) {
    return 80e3 + (call % 4 == 3 ? 80e3 : 0) + (call % 40 == 39 ? 4e6 : 0);
  };
  const SamplingRequest later{
      .share = Share::one_pass, .is_first_pass = false, .slow_call_spacing = 40};
  EXPECT_NEAR(visit(Clock::device, later, time_of).summary.centre, 200e3, 1);
}

TEST(SlowCalls, AreMetInAShortRequestedTimeToo) {
  const auto time_of = [](int call) { return call % 50 == 49 ? 2595e3 : 95e3; };
  EXPECT_NEAR(visit(Clock::device, {.time = 2ms}, time_of).summary.centre, 145e3, 1);
}

TEST(SlowCalls, KeepTheirShareWhenEachEndsATurn) {
  for (const int period : {2, 4, 8}) {
    Series series(stopping_rule(Clock::host, {.share = Share::in_turns}));
    for (int call = 0; call < 40 * period; ++call) {
      const Nanoseconds time = call % period == period - 1 ? 2020us : 20us;
      call % period == 0 ? series.add_cold_call(time) : series.add(time.count());
    }
    EXPECT_NEAR(series.summary().centre, 20e3 + 2e6 / period, 0.03 * 2e6 / period) << period;
  }
}

TEST(SlowCalls, ThatComeAtRandomAreSampledUntilTheirMeanIsKnown) {
  std::mt19937 random(2);
  const auto time_of = [&](int) { return random() % 20 == 0 ? 420e3 : 20e3; };
  int within = 0;
  for (int trial = 0; trial < 200; ++trial) {
    within +=
        static_cast<int>(std::abs(visit(Clock::device, {}, time_of).summary.centre - 40e3) < 4e3);
  }
  EXPECT_GE(within, 190);
}

TEST(SlowCalls, ALoneStallMovesNothingWhereverItFalls) {
  for (const double usual : {2e3, 20e3, 100e3, 5e6}) {
    for (int at = 1; at < 60; ++at) {
      const auto time_of = [&](int call) { return call == at ? usual + 30e6 : usual; };
      EXPECT_DOUBLE_EQ(visit(Clock::host, {}, time_of).summary.centre, usual) << usual << ' ' << at;
    }
  }
}

TEST(SlowCalls, AStallOverSeveralSamplesIsOneStall) {
  const auto time_of = [](int call) { return call >= 10 && call < 15 ? 900e3 : 20e3; };
  const Summary summary = visit(Clock::span, {}, time_of).summary;
  EXPECT_DOUBLE_EQ(summary.centre, 20e3);
  EXPECT_EQ(summary.stalls, 5);
}

TEST(SlowCalls, AStallAmongThemIsLeftOut) {
  const auto time_of = [](int call) {
    if (call == 20) return 50e6;
    return call % 8 == 7 ? 420e3 : 20e3;
  };
  EXPECT_NEAR(visit(Clock::device, {}, time_of).summary.centre, 70e3, 1e3);
}

TEST(SlowCalls, ThatCameInOneStretchDoNotStandForTheSeries) {
  std::vector<double> samples(300, 100);
  for (const int at : {100, 102, 104}) samples[at] = 1100;
  EXPECT_DOUBLE_EQ(summarize(samples).centre, 110);
}

TEST(SlowCalls, TheSearchLeavesALightBodyWellWithinTenMilliseconds) {
  for (const double usual : {1e3, 10e3, 50e3, 100e3, 500e3}) {
    EXPECT_LT(visit(Clock::device, {}, [&](int) { return usual; }).wall, 7ms) << usual;
  }
}

}  // namespace
}  // namespace warpwatch::harness
