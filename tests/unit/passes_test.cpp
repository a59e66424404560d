// How the passes of a case become its rows.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "cases/reading.hpp"
#include "cases/row.hpp"

namespace warpwatch::harness {
namespace {

Readings readings_of(const std::vector<double>& times, Clock clock = Clock::device) {
  Readings readings;
  for (const double time : times) {
    readings[static_cast<int>(readings.size())] = {.time = summarize(std::array{time, time}),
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
    EXPECT_NEAR(coverage(passes, Clock::device, std::sqrt(0.075)), 0.95, 0.012) << passes;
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

// A pass of `count` calls of 100, in which every `period`th takes 5,000 more.
Reading uneven_pass(std::size_t count, std::size_t period) {
  std::vector<double> samples(count, 100);
  for (std::size_t i = period - 1; i < count; i += period) samples[i] += 5000;
  return {.time = summarize(samples), .label = {Clock::device, {}}};
}

TEST(Passes, OneThatWasTooBriefToMeetTheSlowCallsDoesNotCount) {
  const Row row =
      combine({{0, uneven_pass(30, 50)}, {1, uneven_pass(300, 50)}, {2, uneven_pass(310, 50)}});
  EXPECT_DOUBLE_EQ(row.time_ns, 200);
  EXPECT_EQ(row.evidence.pass_times_ns.size(), 2);
  EXPECT_EQ(row.evidence.label.text(), "device, uneven");
  EXPECT_EQ(row.counters.at("max_ns"), 5100);
  EXPECT_NEAR(row.counters.at("slow_call_share"), 0.02, 0.001);
}

TEST(Passes, ASeriesThatStopsBetweenSlowCallsKeepsItsWholeCycles) {
  const Reading pass = uneven_pass(15, 4);
  EXPECT_DOUBLE_EQ(combine({{0, pass}, {1, pass}, {2, pass}}).time_ns, 1350);
}

TEST(Passes, WhatMostPassesSawOnceRecursAndWhatOneSawDoesNot) {
  const Reading once = uneven_pass(20, 20);
  const Reading never = uneven_pass(20, 99);
  EXPECT_DOUBLE_EQ(combine({{0, once}, {1, once}, {2, once}}).time_ns, 350);
  const Row stalled = combine({{0, never}, {1, once}, {2, never}});
  EXPECT_DOUBLE_EQ(stalled.time_ns, 100);
  EXPECT_EQ(stalled.counters.at("stalls"), 1);
}

TEST(Passes, ManyLaunchesThatTakeLongerThanTheirKernelsAreMarked) {
  const auto label = [](double time_ns, double issue_ns, Clock clock) {
    Readings readings = readings_of({time_ns, time_ns}, clock);
    for (auto& [index, reading] : readings) reading.issue_ns = issue_ns;
    return combine(readings).evidence.label.text();
  };
  EXPECT_EQ(label(300e3, 650e3, Clock::device), "device, launch bound");
  EXPECT_EQ(label(900e3, 650e3, Clock::device), "device");
  EXPECT_EQ(label(1e3, 3.3e3, Clock::device), "device");
  EXPECT_EQ(label(300e3, 650e3, Clock::span), "span");
}

TEST(Passes, NoShareOfDramsPeakIsGivenForDataFromACache) {
  const auto has_share = [](const Rate& rate) {
    Readings readings = readings_of({100, 100});
    for (auto& [index, reading] : readings) reading.rates["bytes"] = rate;
    return combine(readings).counters.contains("bytes_peak_share");
  };
  EXPECT_TRUE(has_share({90, 1e9, true}));
  EXPECT_FALSE(has_share({159, 1e9, true}));
  EXPECT_TRUE(has_share({159, 1e9, false}));

  Gpu gpu;
  gpu.l2_bytes = 50'000'000;
  EXPECT_FALSE(comes_from_dram(48e6, false, gpu));
  EXPECT_TRUE(comes_from_dram(48e6, true, gpu));
  EXPECT_TRUE(comes_from_dram(400e6, false, gpu));
}

TEST(Passes, AHeavyBodyHasBothFiguresFromOnePass) {
  Readings readings = readings_of({100, 100, 100});
  readings[0].label.marks.insert(burst_mark());
  readings[0].sustained = {summarize(std::array{125.0}), 0, 1500, {700, "power cap"}, 1.1};
  const Row row = combine(readings);
  EXPECT_EQ(row.time_ns, 100);
  EXPECT_EQ(row.evidence.label.text(), "device, burst");
  EXPECT_EQ(row.counters.at("sustained_ns"), 125);
  EXPECT_EQ(row.counters.at("sustained_bytes_per_second"), 8e9);
  EXPECT_EQ(row.counters.at("watts"), 700);
  EXPECT_EQ(row.evidence.throttled_by, "power cap");
}

TEST(Passes, OneProcessIsMarked) {
  EXPECT_EQ(combine(readings_of({100})).evidence.label.text(), "device, one process");
  EXPECT_EQ(repetitions_of(readings_of({1, 1}), true)[0].evidence.label.text(),
            "device, one process");
}

}  // namespace
}  // namespace warpwatch::harness
