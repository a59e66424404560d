#include "cases/row.hpp"

#include <gtest/gtest.h>

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

TEST(Label, StartsWithTheClockAndCarriesEveryDoubt) {
  Timing timing;
  timing.clock = Clock::span;
  timing.time.centre = 100;
  timing.time.uncertainty = 1;
  const auto text = [&] { return Label{timing.clock, marks_of(timing)}.text(); };
  EXPECT_EQ(text(), "span");
  timing.time.uncertainty = 6;
  timing.condition = {900, true, true};
  timing.why_not_device = Obstacle::host_function;
  EXPECT_EQ(text(), "span, noisy, not device: the body queues a host function, shared, throttled");
}

TEST(Throttling, IsAFallFromCalibrationOrFromTheNominalClock) {
  EXPECT_FALSE(is_throttled(1900, 1980, 1980));
  EXPECT_TRUE(is_throttled(1700, 1980, 1980));
  EXPECT_TRUE(is_throttled(1200, 1200, 1980));
}

TEST(Counters, CannotShadowAField) {
  for (const char* name : {"threads", "real_time", "p50_ns", "warpwatch", "", "two\nlines"}) {
    EXPECT_THROW(require_free_counter_name(name), std::logic_error) << name;
  }
  EXPECT_NO_THROW(require_free_counter_name("cpu_threads"));
}

TEST(Text, HasThreeDigitsAndAUnit) {
  EXPECT_EQ(readable_time(1234), "1.23 us");
  EXPECT_EQ(readable_time(999.7), "1.00 us");
  EXPECT_EQ(readable_time(5e12), "5000 s");
  EXPECT_EQ(readable_amount(45.64e9, "B/s"), "45.6 GB/s");
}

}  // namespace
}  // namespace warpwatch::harness
