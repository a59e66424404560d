#include "measure/stopping_rule.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

// Long samples average over their own noise, and many of them would keep the user waiting.
std::size_t min_samples(Nanoseconds elapsed, Share share) {
  if (share == Share::in_turns) return elapsed >= 30ms ? 1 : 3;
  if (share == Share::one_pass) return elapsed >= 4ms ? 1 : 3;
  if (elapsed >= 3s) return 1;
  if (elapsed >= 500ms) return 3;
  return elapsed >= 100ms ? 5 : 10;
}

StoppingRule default_rule(Clock clock, Share share) {
  const auto between = [&](Nanoseconds least, Nanoseconds most) {
    return clock == Clock::device ? StoppingRule{least, most, 0.003, 10, {}, share}
                                  : StoppingRule{least, most, 0.01, 0, {}, share};
  };
  const bool on_device = clock == Clock::device;
  // Both sides sample for the same time, so that neither is left to go on alone.
  if (share == Share::in_turns) return on_device ? between(3ms, 3ms) : between(10ms, 10ms);
  // Passes differ by far more than the samples of one do, so time is better spent on more passes.
  if (share == Share::one_pass) return on_device ? between(0.5ms, 2ms) : between(1.5ms, 3ms);
  return on_device ? between(2ms, 8ms) : between(10ms, 25ms);
}

std::string describe(const StoppingRule& rule) {
  return formatted("{} to {}, until known to {:.1f}%", readable_time(rule.min_time.count()),
                   readable_time(rule.budget.count()), 100 * rule.relative_precision);
}

}  // namespace

StoppingRule stopping_rule(Clock clock, const SamplingRequest& request) {
  StoppingRule rule = default_rule(clock, request.share);
  if (request.time) rule.min_time = rule.budget = *request.time;
  rule.exact_count = request.count;
  return rule;
}

std::string describe(const SamplingRequest& request) {
  if (request.count) return formatted("{} samples", *request.count);
  const std::string least =
      formatted("at least {} samples, fewer of long bodies; ", min_samples({}, request.share));
  if (request.time) return least + readable_time(request.time->count());
  return least + "device clock " + describe(stopping_rule(Clock::device, request)) + "; others " +
         describe(stopping_rule(Clock::span, request));
}

bool ColdSamples::drops(Nanoseconds sample) {
  const bool is_cold =
      previous_ ? waits_for_steady_times_ && sample < 0.97 * *previous_ : sample < long_sample;
  previous_ = sample;
  is_over_ |= !is_cold;
  return !is_over_;
}

bool Series::is_enough(Nanoseconds elapsed) {
  const std::size_t count = samples_.size();
  if (rule_.exact_count) return count >= *rule_.exact_count;
  if (count >= max_samples) return true;
  if (count < min_samples(elapsed, rule_.share) || elapsed < rule_.min_time) return false;
  return elapsed >= rule_.budget || is_precise();
}

// It tests again only when the series has grown by a quarter. That keeps sorting cheap, and gives a
// lucky streak fewer chances to end the series.
bool Series::is_precise() {
  if (samples_.size() < next_look_) return false;
  next_look_ = samples_.size() + samples_.size() / 4 + 1;
  const Summary now = summary();
  return now.uncertainty && *now.uncertainty <= std::max(rule_.relative_precision * now.centre,
                                                         rule_.absolute_precision_ns);
}

}  // namespace warpwatch::harness
