// The core on the host clock, which needs no GPU.
#include "measure/measurement.hpp"

#include <gtest/gtest.h>

#include <regex>
#include <thread>

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

Settings on_host(std::size_t samples) {
  return {.clock = Clock::host, .sampling = {.count = samples}};
}

// Writes a letter to `log` for each reset, call of the body and check.
Workload logged(std::string& log, char body = 'b') {
  return {.body = [&log, body](cudaStream_t) { log += body; },
          .reset = [&log](cudaStream_t) { log += 'r'; },
          .check = [&log] { log += 'c'; }};
}

TEST(Measurement, WarmsUpChecksSamplesAndChecks) {
  std::string log;
  Measurement measurement(nullptr, logged(log), on_host(3));
  EXPECT_EQ(log, "rbc");
  EXPECT_EQ(measurement.finish().time.count, 3);
  EXPECT_TRUE(std::regex_match(log, std::regex("rbc(rb){3,4}c"))) << log;
}

TEST(Measurement, TwoTakeTurns) {
  std::string log;
  Measurement first(nullptr, logged(log, '1'), on_host(2));
  Measurement second(nullptr, logged(log, '2'), on_host(3));
  log.clear();
  std::vector<std::size_t> samples;
  while (!first.has_enough() || !second.has_enough()) {
    samples.push_back(first.take_turn(0ns).samples_ns.size());
    samples.push_back(second.take_turn(0ns).samples_ns.size());
  }
  EXPECT_EQ(samples, (std::vector<std::size_t>{1, 1, 1, 1, 0, 1}));
  EXPECT_TRUE(std::regex_match(log, std::regex("((r1)+(r2)+){2}"))) << log;
  EXPECT_EQ(first.finish().time.count, 2);
  EXPECT_EQ(second.finish().time.count, 3);
}

TEST(Measurement, TheResultIsMadeOfTheTurnsSamples) {
  double next = 0;
  Measurement measurement(nullptr, {.self_timed = [&] { return Nanoseconds(next += 100); }},
                          on_host(3));
  EXPECT_EQ(measurement.take_turn(0ns).samples_ns.front(), 100);
  const Turn rest = measurement.take_turn(1h);
  EXPECT_EQ(std::vector(rest.samples_ns.begin(), rest.samples_ns.end()),
            (std::vector<double>{200, 300}));
  EXPECT_EQ(measurement.finish().time.centre, 200);
}

TEST(Measurement, TheFirstSampleOfATurnIsDropped) {
  int calls = 0;
  const Workload counted{.body = [&](cudaStream_t) { ++calls; }, .reset = [](cudaStream_t) {}};
  Measurement measurement(nullptr, counted, on_host(100));
  std::size_t kept = 0;
  while (!measurement.has_enough()) kept += measurement.take_turn(0ns).samples_ns.size();
  EXPECT_EQ(kept, 100);
  EXPECT_GT(calls, 190);  // a sample that the machine stalls counts as long, and is kept
}

TEST(Measurement, TimeBetweenTurnsDoesNotUseUpTheBudget) {
  const Workload instant{.self_timed = [] { return Nanoseconds(1); }};
  Measurement measurement(nullptr, instant, {.clock = Clock::host, .sampling = {.time = 200ms}});
  for (int turn = 0; turn < 12; ++turn) {
    measurement.take_turn(0ns);
    std::this_thread::sleep_for(20ms);
  }
  EXPECT_FALSE(measurement.has_enough());
}

TEST(Measurement, AWrongAnswerSaysWhichCheckFoundIt) {
  const auto message_with_right_answers = [](int right) -> std::string {
    const auto check = [&] {
      if (right-- == 0) throw WrongAnswer("it differs");
    };
    try {
      Measurement(nullptr, {.body = [](cudaStream_t) {}, .check = check}, on_host(2)).finish();
    } catch (const WrongAnswer& error) {
      return error.what();
    }
    return "none";
  };
  EXPECT_TRUE(
      message_with_right_answers(0).starts_with("wrong answer after the first call: it differs"));
  EXPECT_TRUE(
      message_with_right_answers(1).starts_with("wrong answer after the last sample: it differs"));
  EXPECT_EQ(message_with_right_answers(2), "none");
}

TEST(Measurement, TheCallerCanAbandonItBetweenSamples) {
  struct Stop {};
  std::string log;
  Settings settings = on_host(1000);
  settings.before_sample = [&] {
    if (log.size() > 10) throw Stop{};
  };
  EXPECT_THROW(Measurement(nullptr, logged(log), settings).finish(), Stop);
  EXPECT_EQ(log, "rbcrbrbrbrb");
}

TEST(Measurement, WithNoGpuItRefusesWhatNeedsOne) {
  std::string log;
  for (const Settings& settings : {Settings{.clock = Clock::device}, Settings{.clock = Clock::span},
                                   Settings{.clock = Clock::host, .cold = true}}) {
    EXPECT_THROW(Measurement(nullptr, logged(log), settings), std::logic_error);
  }
  EXPECT_EQ(log, "");
}

TEST(Testbed, AGpuThatIsNotThereIsAnExceptionEveryTime) {
  EXPECT_THROW(Testbed{9999}, std::runtime_error);
  EXPECT_THROW(Testbed{9999}, std::runtime_error);
}

}  // namespace
}  // namespace warpwatch::harness
