// The decisions about a cold cache, heat, neighbours and first calls, on plain numbers.
#include <gtest/gtest.h>

#include <random>

#include "measure/first_call.hpp"
#include "measure/gpu_watch.hpp"
#include "measure/sustained.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

// As on an H100, in µs.
const ReadTimes alone{{33.3, 38.7, 41.3, 42.8}};

TEST(MatchingWriteShare, IsTheBodysOwnProportion) {
  EXPECT_EQ(matching_write_share(alone, 33.4, 34.2), 0);           // reads, with some noise
  EXPECT_NEAR(matching_write_share(alone, 41.1, 41.0), 0.4, 0.1);  // reads two, writes one
  EXPECT_GT(matching_write_share(alone, 42.8, 42.8), 0.8);         // writes
}

// A copy that replaces a fifth of L2 leaves it as a flush with half writes does.
TEST(MatchingWriteShare, IsNotLoweredForASmallBody) {
  EXPECT_NEAR(matching_write_share(alone, 33.3 + 8.0 / 5, 41.3), 0.5, 0.06);
}

TEST(MatchingWriteShare, IsAShareWhateverTheTimes) {
  std::mt19937 random(1);
  const auto any = [&] { return static_cast<double>(30 + random() % 8); };
  for (int trial = 0; trial < 5000; ++trial) {
    const double share = matching_write_share({{any(), any(), any(), any()}}, any(), any());
    ASSERT_TRUE(share >= 0 && share <= 1) << share;
  }
}

TEST(Heat, AShortSeriesInWhichTheClockFellIsTakenAgain) {
  EXPECT_TRUE(has_met_earlier_heat(16ms, 1700, 1980));
  EXPECT_FALSE(has_met_earlier_heat(16ms, 1950, 1980));
  EXPECT_FALSE(has_met_earlier_heat(1s, 1700, 1980));
}

TEST(Weight, OnlyLongWorkOnTheGpuGetsATrialUnasked) {
  EXPECT_EQ(weight_of(Clock::device, 5us, false), Weight::light);
  EXPECT_EQ(weight_of(Clock::device, 200us, false), Weight::ask_the_clock);
  EXPECT_EQ(weight_of(Clock::device, 10ms, false), Weight::try_it);
  EXPECT_EQ(weight_of(Clock::host, 10ms, false), Weight::ask_the_clock);
  EXPECT_EQ(weight_of(Clock::span, 50ms, false), Weight::light);
  EXPECT_EQ(weight_of(Clock::span, 50ms, true), Weight::try_it);
  EXPECT_EQ(weight_of(Clock::device, 5s, true), Weight::light);
}

TEST(Listening, IsForLongSamplesAndForSlowOnesThatRecur) {
  const auto steady = [](double ns) { return summarize(std::vector<double>(3, ns)); };
  EXPECT_EQ(listening_time(steady(20e3), true), 0ms);
  EXPECT_GE(listening_time(steady(3e6), true), 4ms);
  EXPECT_EQ(listening_time(steady(3e6), false), 0ms);
  std::vector<double> interrupted(200, 100e3);
  for (std::size_t i = 0; i < interrupted.size(); i += 40) interrupted[i] += 2e6;
  EXPECT_GT(listening_time(summarize(interrupted), false), 2 * 6ms);
}

TEST(FirstCall, ColdCachesAreNotTakenForWorkInPlace) {
  EXPECT_TRUE(is_far_longer(382us, 14us, Place::gpu_alone));
  EXPECT_FALSE(is_far_longer(12us, 2us, Place::gpu_alone));
  EXPECT_FALSE(is_far_longer(416us, 92us, Place::gpu_and_host));
  EXPECT_FALSE(is_far_longer(900us, 100us, Place::cpu_alone));
  EXPECT_TRUE(is_far_longer(60ms, 10ms, Place::cpu_alone));
}

}  // namespace
}  // namespace warpwatch::harness
