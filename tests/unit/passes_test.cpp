// How the passes of a case become its rows.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "cases/row.hpp"

namespace warpwatch::harness {
namespace {

Readings readings_of(const std::vector<double>& times, Clock clock = Clock::device) {
  Readings readings;
  for (const double time : times) {
    readings[static_cast<int>(readings.size())] = {.time = summarize({time, time}),
                                                   .label = {clock, {}},
                                                   .counters = {{"half", time / 2}, {"fixed", 0.1}},
                                                   .rates = {{"bytes", {1000, 0}}}};
  }
  return readings;
}

// The share of runs whose interval holds the true time. `drift` moves all passes of a run alike.
double coverage(std::size_t passes, Clock clock, double drift) {
  std::mt19937 random(passes);
  std::normal_distribution<double> noise(0, 1);
  constexpr int runs = 4000;
  int covered = 0;
  for (int run = 0; run < runs; ++run) {
    std::vector<double> times(passes, 100 + drift * noise(random));
    for (double& time : times) time += noise(random);
    const Row row = combine(readings_of(times, clock));
    covered += static_cast<int>(std::abs(row.time_ns - 100) <= row.counters.at("uncertainty_ns"));
  }
  return static_cast<double>(covered) / runs;
}

TEST(Passes, TheIntervalHoldsTheTrueTimeNineteenTimesInTwenty) {
  for (const std::size_t passes : {2, 3, 5, 9, 30}) {
    EXPECT_NEAR(coverage(passes, Clock::device, 0), 0.95, 0.012) << passes;
    EXPECT_NEAR(coverage(passes, Clock::span, std::sqrt(0.15)), 0.95, 0.012) << passes;
  }
}

TEST(Passes, CountersAndRatesStayInStepWithTime) {
  const Row row = combine(readings_of({90, 100, 116}));
  EXPECT_DOUBLE_EQ(row.time_ns, 102);
  EXPECT_DOUBLE_EQ(row.counters.at("half"), 51);
  EXPECT_DOUBLE_EQ(row.counters.at("bytes_per_second"), 1000e9 / 102);
  EXPECT_EQ(row.counters.at("fixed"), 0.1);
  EXPECT_EQ(row.counters.at("p50_ns"), 100);
  EXPECT_EQ(row.samples, 6);
}

TEST(Passes, AStalledPassWidensTheIntervalAndLeavesTimeAlone) {
  const Row row = combine(readings_of({100, 900, 102}));
  EXPECT_DOUBLE_EQ(row.time_ns, 101);
  EXPECT_DOUBLE_EQ(row.counters.at("half"), 50.5);
  EXPECT_EQ(row.evidence.label.text(), "device, noisy");
  EXPECT_DOUBLE_EQ(combine(readings_of({100, 200, 100, 200})).time_ns, 150);
}

TEST(Passes, TimesOnTwoClocksAreNeverMixed) {
  Readings readings = readings_of({100, 120, 100});
  readings[1].label = {Clock::span, {{"not device"}}};
  const Row row = combine(readings);
  EXPECT_EQ(row.evidence.label.text(), "device");
  EXPECT_EQ(row.evidence.pass_times_ns, (std::map<int, double>{{0, 100}, {2, 100}}));
  EXPECT_THROW(repetitions_of(readings, false), std::runtime_error);
}

TEST(Passes, ADoubtInAnyPassMarksTheRow) {
  Readings readings = readings_of({100, 100, 100});
  readings[2].label.marks = {{"shared"}, noisy_mark()};
  readings[1].rates.clear();
  const Row row = combine(readings);
  EXPECT_EQ(row.evidence.label.text(), "device, shared");
  EXPECT_FALSE(row.counters.contains("bytes_per_second"));
}

TEST(Passes, ARepetitionIsAsUncertainAsTheRepetitionsScatter) {
  const std::vector<Row> rows = repetitions_of(readings_of({99, 100, 101}), false);
  EXPECT_NEAR(rows.at(0).counters.at("uncertainty_ns"), 4.303, 1e-3);
  EXPECT_EQ(rows.at(2).time_ns, 101);
}

TEST(Passes, OneProcessIsMarked) {
  EXPECT_EQ(combine(readings_of({100})).evidence.label.text(), "device, one process");
  EXPECT_EQ(repetitions_of(readings_of({1, 1}), true)[0].evidence.label.text(),
            "device, one process");
}

}  // namespace
}  // namespace warpwatch::harness
