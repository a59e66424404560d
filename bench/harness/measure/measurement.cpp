#include "measure/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "measure/inspection.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {

using namespace std::chrono_literals;

Measurement::Measurement(Testbed* testbed, Workload workload, Settings settings)
    : testbed_(testbed),
      workload_(std::move(workload)),
      settings_(std::move(settings)),
      stream_(testbed != nullptr ? settings_.stream.value_or(testbed->instruments.stream())
                                 : nullptr),
      sampler_(testbed, stream_, workload_),
      choice_(settings_.clock, settings_.inspect,
              testbed != nullptr ? testbed->calibration : Calibration{}) {
  if (testbed == nullptr &&
      (settings_.clock != Clock::host || settings_.cold || settings_.as_graph)) {
    throw std::logic_error("work with no GPU, such as a cpu_variant, has only the warm host clock");
  }
  if (workload_.self_timed) return;
  make_current();
  warm_up();
  if (!settings_.as_graph) return;
  graph_ = capture_for_replay(*testbed_, stream_, workload_.body, first_issue_);
  workload_.body = [this](cudaStream_t stream) { graph_->launch(stream); };
  warm_up();
}

// The first call has no gate, because loading a kernel behind a closed gate would deadlock.
void Measurement::warm_up() {
  if (testbed_ != nullptr) wait_for_gpu("the work queued during set-up");
  if (settings_.clock == Clock::host) {
    first_issue_ = sampler_.host(settings_.cold).issue;
  } else {
    first_issue_ = sampler_.span(false).issue;
    // Under a profiler every wait is slow, so a slow one would not show anything.
    if (settings_.inspect && testbed_->calibration.has_gate()) {
      require_no_work_left_running([&] { return sampler_.span(false).elapsed; });
    }
    sampler_.finish_gpu_work();
  }
  check("after the first call", "fix the body or the check");
}

void Measurement::check(const char* when, const char* fix) const {
  if (!workload_.check) return;
  try {
    workload_.check();
  } catch (const WrongAnswer& error) {
    throw WrongAnswer(formatted("wrong answer {}: {}; {}", when, error.what(), fix));
  }
}

void Measurement::make_current() const {
  if (testbed_ != nullptr) testbed_->make_current();
}

Turn Measurement::take_turn(Nanoseconds duration) {
  if (has_enough_) return {choice_.clock(), {}};
  make_current();
  if (!progress_) start_series();
  const Turn turn = extend_series(duration);
  if (turn.clock == choice_.clock()) return turn;
  start_series();  // again, on the span clock
  return extend_series(duration);
}

void Measurement::start_series() {
  has_enough_ = false;
  progress_.emplace(Progress{Series(stopping_rule(choice_.clock(), settings_.sampling))});
  // Self-timed work may run in another process, which the watch would take for a neighbour.
  if (workload_.self_timed) return;
  if (choice_.clock() == Clock::host) progress_->calls_per_sample = choose_calls_per_sample();
  if (testbed_ != nullptr) progress_->watch.emplace(*testbed_);
}

// Ends early if the choice of clock changes.
Turn Measurement::extend_series(Nanoseconds duration) {
  Progress& progress = *progress_;
  const Clock clock = choice_.clock();
  const std::size_t earlier = progress.series.samples().size();
  Stopwatch stopwatch;
  for (ColdSamples cold(clock, settings_.sampling.share);;) {
    if (settings_.before_sample) settings_.before_sample();
    const std::optional<Sample> sample = take_sample();
    if (!sample) break;
    if (!workload_.self_timed && cold.drops(sample->elapsed)) {
      stopwatch = {};
      continue;
    }
    progress.series.add(sample->elapsed.count());
    progress.issue_ns.push_back(sample->issue.count());
    if (clock == Clock::host) workload_.laps->keep();
    const Nanoseconds elapsed = stopwatch.elapsed();
    has_enough_ = progress.series.is_enough(progress.spent + elapsed);
    if (has_enough_) break;
    if (progress.watch) progress.watch->poll();
    if (elapsed >= duration) break;
  }
  progress.spent += stopwatch.elapsed();
  if (has_enough_) end_series();
  sampler_.finish_gpu_work();
  return {clock, progress.series.samples().subspan(earlier)};
}

void Measurement::end_series() {
  if (progress_->watch) progress_->watch->look();
  progress_->summary = progress_->series.summary();
  const Nanoseconds time(progress_->summary.centre);
  if (choice_.clock() == Clock::device) {
    choice_.note_device_time(time);
  } else if (choice_.clock() == Clock::span && choice_.may_be_empty(time)) {
    require_some_work();
  }
}

// Empty if the device clock turns out not to fit.
std::optional<Sample> Measurement::take_sample() {
  if (workload_.self_timed) return sampler_.self_timed();
  if (choice_.clock() == Clock::device) return take_device_sample();
  if (choice_.clock() == Clock::span) return sampler_.span(settings_.cold);
  return sampler_.host(settings_.cold, progress_->calls_per_sample);
}

std::optional<Sample> Measurement::take_device_sample() {
  const Stopwatch stopwatch;
  std::optional<Sample> sample;
  while (!sample && choice_.clock() == Clock::device) {
    sample = sampler_.gated(settings_.cold, gate_timeout(first_issue_));
    if (!sample) {
      choice_.note_timeout(stopwatch.elapsed());
    } else if (choice_.note_gated_sample()) {
      choice_.note_inspection(find_obstacle(*testbed_, stream_, workload_.body, sample->issue));
    }
  }
  if (choice_.clock() != Clock::device) return {};
  sample->elapsed -= testbed_->calibration.event_pair;
  return sample;
}

// The host clock is too coarse for one very short call, so a sample then averages several.
int Measurement::choose_calls_per_sample() {
  if (workload_.reset || settings_.cold || workload_.laps->any() || first_issue_ > long_sample) {
    return 1;
  }
  Nanoseconds quickest = sampler_.host(false).elapsed;
  for (int i = 0; i < 8 && quickest < 50us; ++i) {
    quickest = std::min(quickest, sampler_.host(false).elapsed);
  }
  return quickest < 1us ? static_cast<int>(std::ceil(4us / quickest)) : 1;
}

// It takes several readings, because on some GPUs one tick of the events is as long as the
// difference between nothing and an empty kernel. A body that waits, and so times out, has work.
void Measurement::require_some_work() {
  std::vector<double> readings;
  while (readings.size() < 9) {
    const std::optional<Sample> sample = sampler_.gated(settings_.cold, 1ms);
    if (!sample) break;
    readings.push_back(sample->elapsed.count());
  }
  if (!readings.empty() && choice_.is_empty(Nanoseconds(summarize(readings).centre))) {
    fail_as_empty();
  }
}

std::optional<Nanoseconds> Measurement::unfinished_work(Nanoseconds host_time) {
  if (sampler_.shortest_wait_after_host() < 10us) return {};
  // The driver's own bookkeeping can slow that wait too. An event pair sees only real work.
  const Nanoseconds span = sampler_.span(settings_.cold).elapsed;
  sampler_.finish_gpu_work();
  if (span < 1.1 * host_time + 10us) return {};
  return span;
}

Timing Measurement::finish() {
  make_current();
  take_turn(Nanoseconds::max());
  check("after the last sample",
        workload_.self_timed ? "fix the body or the check"
                             : "look for a race, or add reset() if the body works in place");
  Timing timing;
  timing.clock = choice_.clock();
  timing.why_not_device = choice_.why_not_device();
  timing.why_slowed = choice_.why_slowed();
  timing.time = progress_->summary;
  timing.issue_ns = summarize(progress_->issue_ns).centre;
  timing.calls_per_sample = progress_->calls_per_sample;
  timing.laps_ns = workload_.laps->centres();
  if (progress_->watch) {
    timing.condition = progress_->watch->condition();
    if (timing.clock == Clock::host) {
      timing.unfinished_work = unfinished_work(Nanoseconds(timing.time.centre));
    }
  }
  return timing;
}

void Measurement::run_once(const BodyCaller& call) {
  make_current();
  sampler_.run_once(call);
}

}  // namespace warpwatch::harness
