// The measuring core on a GPU, with no other part of the harness.
#include "measure/measurement.hpp"

#include <gtest/gtest.h>

#include "kernels/spin/spin.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

// A kernel takes about a microsecond to start and end, and may end a tick of the GPU's timer late.
constexpr double beyond_spin_ns = 1000;
constexpr double tolerance_ns = 1500;

Workload spinning(Nanoseconds duration) {
  return {.body = [duration](cudaStream_t stream) { kernels::spin(duration, 1, nullptr, stream); }};
}

void expect_true_time(const Timing& timing, Nanoseconds spin) {
  EXPECT_EQ(timing.clock, Clock::device) << describe(timing.why_not_device);
  EXPECT_NEAR(timing.time.centre, spin.count() + beyond_spin_ns, tolerance_ns);
}

TEST(Core, OpensAgainAndTwiceAtOnce) {
  for (int round = 0; round < 2; ++round) {
    Testbed first(0);
    Testbed second(0);
    expect_true_time(Measurement(&first, spinning(50us), {}).finish(), 50us);
    expect_true_time(Measurement(&second, spinning(50us), {}).finish(), 50us);
  }
}

TEST(Core, GivesItsMemoryBack) {
  static_cast<void>(Testbed(0));  // loads the kernels, which stay
  const double before = free_gpu_bytes();
  for (int round = 0; round < 5; ++round) static_cast<void>(Testbed(0));
  EXPECT_GT(free_gpu_bytes(), before - (4 << 20));
}

TEST(Core, ReadsTheSameOnTheCallersStream) {
  Testbed testbed(0);
  const Stream non_blocking;
  for (const bool cold : {false, true}) {
    const double on_own =
        Measurement(&testbed, spinning(20us), {.cold = cold}).finish().time.centre;
    for (cudaStream_t stream :
         {cudaStream_t{non_blocking}, cudaStream_t{}, cudaStreamLegacy, cudaStreamPerThread}) {
      cudaStream_t seen = testbed.instruments.stream();
      Workload workload = spinning(20us);
      workload.reset = [&](cudaStream_t given) { seen = given; };
      const Timing timing =
          Measurement(&testbed, workload, {.stream = stream, .cold = cold}).finish();
      EXPECT_EQ(seen, stream);
      expect_true_time(timing, 20us);
      EXPECT_NEAR(timing.time.centre, on_own, 250) << "stream " << stream << ", cold " << cold;
    }
  }
}

TEST(Core, ReadsTheSameAfterTheCostOfAPairHasMoved) {
  Testbed testbed(0);
  const auto read = [&](bool cold) {
    return Measurement(&testbed, spinning(20us), {.cold = cold}).finish().time.centre;
  };
  const double at_first = read(false);
  testbed.calibration.event_pair -= 1us;
  EXPECT_NEAR(read(false), at_first, 250);
  EXPECT_NEAR(read(true), at_first, 500);
}

TEST(Core, ReadsTheSameAfterTheSmClockHasMovedForGood) {
  Testbed testbed(0);
  const auto read = [&](bool cold) {
    return Measurement(&testbed, spinning(20us), {.cold = cold}).finish().time.centre;
  };
  // A test cannot set the clock, so it makes the calibration one from another clock.
  const auto calibrate_as_if_faster_by = [&](double factor) {
    testbed.calibration.sm_megahertz *= factor;
    testbed.calibration.empty_kernel /= factor;
    if (testbed.cold_event_pair) *testbed.cold_event_pair /= factor;
  };
  const double at_first = read(false);
  for (const bool cold : {false, true}) {
    for (const double factor : {2.0, 0.5}) {
      calibrate_as_if_faster_by(factor);
      EXPECT_NEAR(read(cold), at_first, cold ? 500 : 250) << cold << ' ' << factor;
    }
  }
}

TEST(Core, TwoWorkloadsTakeTurnsOnOneTestbed) {
  Testbed testbed(0);
  const Stream other;
  Measurement first(&testbed, spinning(20us), {});
  Measurement second(&testbed, spinning(60us), {.stream = other, .cold = true});
  std::size_t turns = 0;
  std::size_t samples = 0;
  for (; !first.has_enough() || !second.has_enough(); ++turns) {
    samples += first.take_turn(100us).samples_ns.size();
    second.take_turn(100us);
  }
  const Timing timing = first.finish();
  EXPECT_GT(turns, 2);
  EXPECT_EQ(timing.time.count, samples);
  expect_true_time(timing, 20us);
  expect_true_time(second.finish(), 60us);
}

TEST(Core, ABodyThatStartsToWaitLosesItsDeviceSamples) {
  Testbed testbed(0);
  bool waits = false;
  const Body body = [&](cudaStream_t stream) {
    kernels::spin(20us, 1, nullptr, stream);
    if (waits) WARPWATCH_CHECK(cudaStreamSynchronize(stream));
  };
  Measurement measurement(&testbed, {.body = body}, {.sampling = {.count = 7}});
  EXPECT_EQ(measurement.take_turn(0ns).clock, Clock::device);
  waits = true;
  const Turn turn = measurement.take_turn(1h);
  EXPECT_EQ(turn.clock, Clock::span);
  EXPECT_EQ(turn.samples_ns.size(), 7);
  EXPECT_EQ(measurement.finish().why_not_device, Obstacle::waits);
}

TEST(Core, AnEmptyBodyFailsEvenWithNoInspectionAndTheTestbedGoesOn) {
  Testbed testbed(0);
  const Workload nothing{.body = [](cudaStream_t) {}};
  EXPECT_THROW(Measurement(&testbed, nothing, {.inspect = false}).finish(), std::runtime_error);
  expect_true_time(Measurement(&testbed, spinning(20us), {}).finish(), 20us);
}

}  // namespace
}  // namespace warpwatch::harness
