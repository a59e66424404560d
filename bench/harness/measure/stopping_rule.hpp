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
