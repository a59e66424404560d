// Slow calls that come at random can slip through one pass, but seldom through a run.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "../core/simulated_visit.hpp"
#include "driver/passes/layout.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

// One call in 50 is slow, which adds half to the mean.
int wrong_in_300_runs(double usual_ns, int passes) {
  std::mt19937 random(1);
  const auto time_of = [&](int call) {
    return call > 0 && random() % 50 == 0 ? 26 * usual_ns : usual_ns;
  };
  const PassLayout layout({}, 50, false);
  int wrong = 0;
  for (int run = 0; run < 300; ++run) {
    Readings readings;
    for (int pass = 0; pass < passes; ++pass) {
      const SamplingRequest request = layout.request_for(pass, readings).sampling;
      const Summary time = visit(Clock::device, request, time_of, 15us).summary;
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
