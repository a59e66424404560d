// When a measurement has enough samples.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include <warpwatch/time.hpp>

#include "measure/statistics.hpp"

namespace warpwatch::harness {

constexpr std::size_t max_samples = 10'000'000;

// Cold caches add little to a sample that takes this long.
constexpr std::chrono::milliseconds long_sample(20);

// How much of a result one measurement has to give.
enum class Share {
  whole,
  one_pass,  // of several, so it can be brief
  in_turns,  // one of several too, and taken in turns with another
};

// A fixed time or number of samples. With neither, sampling goes on until the result is precise.
struct SamplingRequest {
  std::optional<Nanoseconds> time{};
  std::optional<std::size_t> count{};
  Share share = Share::whole;

  [[nodiscard]] bool is_fixed() const { return time || count; }
};

struct StoppingRule {
  Nanoseconds min_time;
  Nanoseconds budget;
  double relative_precision = 0;
  double absolute_precision_ns = 0;
  std::optional<std::size_t> exact_count;
  Share share = Share::whole;
};

StoppingRule stopping_rule(Clock clock, const SamplingRequest& request = {});
std::string describe(const SamplingRequest& request);

// Picks out the samples at the start of a turn that find the caches cold.
class ColdSamples {
 public:
  ColdSamples(Clock clock, Share share)
      : waits_for_steady_times_(share == Share::one_pass && clock != Clock::device) {}

  // Call it on each sample of the turn, in order.
  bool drops(Nanoseconds sample);

 private:
  // The host's caches take several calls to fill, and a brief pass has too few samples to trim
  // those.
  bool waits_for_steady_times_;
  std::optional<Nanoseconds> previous_;
  bool is_over_ = false;
};

class Series {
 public:
  explicit Series(const StoppingRule& rule) : rule_(rule) {}

  void add(double sample_ns) { samples_.push_back(sample_ns); }

  // `elapsed` is the wall time spent on the series.
  bool is_enough(Nanoseconds elapsed);

  [[nodiscard]] std::span<const double> samples() const { return samples_; }
  [[nodiscard]] Summary summary() const { return summarize(samples_); }

 private:
  bool is_precise();

  StoppingRule rule_;
  std::vector<double> samples_;
  std::size_t next_look_ = 0;
};

}  // namespace warpwatch::harness
