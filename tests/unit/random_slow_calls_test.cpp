// Slow calls that come at random can slip through one pass, but seldom through a run.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "driver/passes/layout.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

// One call in 50 is slow, which adds half to the mean. A sample costs 15 µs more than its call.
Summary visit(const SamplingRequest& request, double usual_ns, std::mt19937& random) {
  Series series(stopping_rule(Clock::device, request));
  series.note_other_call(Nanoseconds(usual_ns));
  Nanoseconds wall{};
  do {
    const double time = random() % 50 == 0 ? 26 * usual_ns : usual_ns;
    series.add(time);
    wall += Nanoseconds(time) + 15us;
  } while (!series.is_enough(wall));
  return series.summary();
}

int wrong_in_300_runs(double usual_ns, int passes) {
  std::mt19937 random(1);
  const PassLayout layout({}, 50, false);
  int wrong = 0;
  for (int run = 0; run < 300; ++run) {
    Readings readings;
    for (int pass = 0; pass < passes; ++pass) {
      const Summary time = visit(layout.request_for(pass, readings).sampling, usual_ns, random);
      readings[pass] = {.time = time, .label = {Clock::device, {}}};
    }
    wrong += static_cast<int>(std::abs(combine(readings).time_ns / (1.5 * usual_ns) - 1) > 0.1);
  }
  return wrong;
}

TEST(RandomSlowCalls, AmongShortOnesCountInThreePasses) {
  EXPECT_LE(wrong_in_300_runs(20e3, 3), 6);
}

TEST(RandomSlowCalls, AmongLongOnesCountInNinePasses) { EXPECT_LE(wrong_in_300_runs(90e3, 9), 3); }

TEST(RandomSlowCalls, ALargeRunSearchesAgainOnlyAfterAStall) {
  const PassLayout layout({}, 997, false);
  const auto searches_after = [&](double last_sample) {
    const Reading first{.time = summarize(std::array{100.0, 100.0, 100.0, last_sample})};
    return layout.request_for(1, {{0, first}}).sampling.searches_again;
  };
  EXPECT_FALSE(searches_after(100));
  EXPECT_TRUE(searches_after(1000));
}

}  // namespace
}  // namespace warpwatch::harness
