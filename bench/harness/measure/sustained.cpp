#include "measure/sustained.hpp"

#include <algorithm>
#include <vector>

#include "measure/stopping_rule.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

// An H100 lowers its clock within 100 ms, and then swings about its power limit once a second. So
// the samples cover as much of a swing as a second leaves room for.
constexpr Nanoseconds heating_time = 60ms;
constexpr Nanoseconds trial_time = 250ms;
constexpr Nanoseconds whole_time = 940ms;

// The GPU idles for some microseconds around each sample, which must not let it cool.
constexpr Nanoseconds load_between_samples = 3ms;

constexpr double held_clock = 0.97;

int calls_in(Nanoseconds duration, const Load& load) {
  return static_cast<int>(duration / std::max({load.time, load.issue, Nanoseconds(1us)}));
}

// Returns how many it has queued: fewer, if resets take long.
int queue_calls(const Load& load, int most) {
  int calls = 0;
  for (const Stopwatch stopwatch; calls < most && stopwatch.elapsed() < 2 * load_between_samples;
       ++calls) {
    load.queue_call();
  }
  return calls;
}

}  // namespace

// A long body lowers the clock during its burst, if it is heavy. The longest are their own lasting
// load.
Weight weight_of(Clock clock, Nanoseconds time, bool clock_has_fallen) {
  if (time < 15us || time > trial_time) return Weight::light;
  if (clock_has_fallen || (clock == Clock::device && time >= 1ms)) return Weight::try_it;
  return time < long_sample ? Weight::ask_the_clock : Weight::light;
}

// A longer series may have lowered the clock itself, and would do so again.
bool has_met_earlier_heat(Nanoseconds series_time, double lowest_megahertz,
                          double rested_megahertz) {
  return series_time < heating_time && lowest_megahertz < held_clock * rested_megahertz;
}

// NVML reports power only ten times a second. But under tensor cores at full load the SM clock sags
// at once, long before the power limit acts.
bool may_be_heavy(Testbed& testbed, const Load& load, double lowest_megahertz) {
  const double held = held_clock * testbed.rested_megahertz;
  const Weight weight = weight_of(load.clock, load.time, lowest_megahertz < held);
  if (weight != Weight::ask_the_clock) return weight == Weight::try_it;
  const int calls = 1 + calls_in(200us, load);
  const double loaded =
      testbed.instruments.sm_megahertz_during(load.stream, [&] { queue_calls(load, calls); });
  return loaded < held;
}

std::optional<Sustained> measure_sustained(Testbed& testbed, const Load& load, Sustain when,
                                           Nanoseconds duration) {
  const int calls_between = calls_in(load_between_samples, load);
  std::vector<double> times_ns;
  std::vector<double> issues_ns;
  std::vector<double> clocks;
  int calls = 0;
  const auto take_step = [&] {
    // The number varies, or a body with a cycle of calls could be sampled at one point of it.
    calls += 1 + queue_calls(
                     load, calls_between + spread_evenly(times_ns.size(), 1 + calls_between / 2.0));
    const std::optional<Sample> sample = load.take_sample();
    if (!sample) return false;
    times_ns.push_back(sample->elapsed.count());
    issues_ns.push_back(sample->issue.count());
    if (times_ns.size() % 8 == 1) clocks.push_back(testbed.instruments.sm_megahertz(10us));
    return true;
  };
  const Stopwatch stopwatch;
  const auto go_on_until = [&](Nanoseconds end) {
    do {
      if (!take_step()) return false;
    } while (stopwatch.elapsed() + load.time < end);
    return true;
  };

  if (!go_on_until(heating_time)) return {};
  times_ns.clear();
  issues_ns.clear();
  clocks.clear();
  calls = 0;
  const Stopwatch since_heated;
  if (!go_on_until(trial_time)) return {};
  if (when == Sustain::if_throttled && clocks.back() >= held_clock * testbed.rested_megahertz)
    return {};
  // Not earlier, because NVML's readings lag by up to 200 ms.
  PowerMeter meter(testbed.gpu.ordinal);
  if (!go_on_until(std::max(whole_time, duration))) return {};

  const double seconds_per_call = since_heated.elapsed() / 1s / calls;
  const double tick = testbed.calibration.event_tick.count();
  Sustained sustained{
      summarize(times_ns, tick), summarize(issues_ns).centre, mean(clocks), meter.stop(), {}};
  if (sustained.power.watts) sustained.joules_per_call = *sustained.power.watts * seconds_per_call;
  if (std::ranges::min(clocks) < held_clock * testbed.rested_megahertz) testbed.cool_down();
  return sustained;
}

}  // namespace warpwatch::harness
