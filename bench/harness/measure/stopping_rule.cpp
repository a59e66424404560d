#include "measure/stopping_rule.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t usual_min_samples = 10;

// Long samples average over their own noise, and ten of them would keep the user waiting.
std::size_t min_samples(Nanoseconds elapsed) {
  if (elapsed >= 3s) return 1;
  if (elapsed >= 500ms) return 3;
  return elapsed >= 100ms ? 5 : usual_min_samples;
}

std::string describe(const StoppingRule& rule) {
  return formatted("{} to {}, until known to {:.1f}%", readable_time(rule.min_time.count()),
                   readable_time(rule.budget.count()), 100 * rule.relative_precision);
}

}  // namespace

StoppingRule stopping_rule(Clock clock, const SamplingRequest& request) {
  StoppingRule rule = clock == Clock::device ? StoppingRule{2ms, 8ms, 0.003, 10, {}}
                                             : StoppingRule{10ms, 25ms, 0.01, 0, {}};
  if (request.time) rule.min_time = rule.budget = *request.time;
  rule.exact_count = request.count;
  return rule;
}

std::string describe(const SamplingRequest& request) {
  if (request.count) return formatted("{} samples", *request.count);
  const std::string least =
      formatted("at least {} samples, fewer of long bodies; ", usual_min_samples);
  if (request.time) return least + readable_time(request.time->count());
  return least + "device clock " + describe(stopping_rule(Clock::device)) + "; others " +
         describe(stopping_rule(Clock::span));
}

bool Series::is_enough(Nanoseconds elapsed) {
  const std::size_t count = samples_.size();
  if (rule_.exact_count) return count >= *rule_.exact_count;
  if (count >= max_samples) return true;
  if (count < min_samples(elapsed) || elapsed < rule_.min_time) return false;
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
