#include "measure/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "measure/first_call.hpp"
#include "measure/inspection.hpp"
#include "measure/unwaited_work.hpp"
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
              testbed != nullptr ? testbed->calibration : Calibration{}, settings_.known_obstacle) {
  if (testbed == nullptr && (settings_.clock != Clock::host || settings_.cold ||
                             settings_.as_graph || settings_.sustained)) {
    throw std::logic_error("work with no GPU, such as a cpu_variant, has only the warm host clock");
  }
  if (workload_.self_timed) return;
  make_current();
  watches_first_call_ = can_watch_first_call(testbed, workload_, settings_);
  warm_up();
  if (settings_.as_graph) {
    const Graph graph = capture_for_replay(*testbed_, sampler_, first_call_.issue);
    kernels_ = kernels_of(graph, testbed_->gpu.threads_per_sm);
    graph_.emplace(graph);
    workload_.body = [this](cudaStream_t stream) { graph_->launch(stream); };
    warm_up();
  }
  if (settings_.cold) match_flush();
}

void Measurement::match_flush() {
  testbed_->calibrate_for_cold();
  // The first call has loaded kernels, so it is no guide unless it is very long.
  const Nanoseconds call_time =
      first_call_.elapsed > 1s ? first_call_.elapsed : sampler_.span(Sampler::warm).elapsed;
  const auto call = [&](double write_share) { sampler_.queue_untimed(write_share); };
  flush_ = testbed_->flush.match(call, call_time, stream_);
}

void Measurement::warm_up() {
  if (testbed_ != nullptr) wait_for_gpu("the work queued during set-up");
  const bool on_host = settings_.clock == Clock::host;
  if (watches_first_call_) {
    first_call_ = time_as_first_call(sampler_);
  } else {
    first_call_ = on_host ? sampler_.host(Sampler::warm) : sampler_.span(Sampler::warm);
  }
  // Under a profiler every wait is slow, so a slow one would not show anything.
  if (!on_host && settings_.inspect && testbed_->calibration.has_gate()) {
    require_no_work_left_running(sampler_);
  }
  sampler_.finish_gpu_work();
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
  const Clock clock = choice_.clock();
  const Nanoseconds tick = clock == Clock::host ? 0ns : testbed_->calibration.event_tick;
  progress_.emplace(Progress{Series(stopping_rule(clock, settings_.sampling), tick)});
  // Self-timed work may run in another process, which the watch would take for a neighbour.
  if (workload_.self_timed) return;
  progress_->series.note_other_call(first_call_.elapsed);
  if (clock == Clock::host) progress_->calls_per_sample = choose_calls_per_sample();
  if (testbed_ != nullptr) progress_->watch.emplace(*testbed_);
  if (clock == Clock::device) progress_->event_pair = find_event_pair();
}

Nanoseconds Measurement::find_event_pair() const {
  const GpuCondition condition = progress_->watch->condition();
  // Beside another process, each reading would wait for a time slice.
  if (!condition.shared) testbed_->follow_clock(condition.lowest_megahertz);
  if (flush_) {
    testbed_->calibrate_for_cold();
    return *testbed_->cold_event_pair;
  }
  if (condition.shared) return testbed_->calibration.event_pair;
  return event_pair_now(testbed_->instruments, testbed_->calibration, 1);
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
      progress.series.add_cold_call(sample->elapsed);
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
    rest_after(*sample);
    if (elapsed >= duration) break;
  }
  progress.spent += stopwatch.elapsed();
  if (has_enough_) end_series();
  sampler_.finish_gpu_work();
  return {clock, progress.series.samples().subspan(earlier)};
}

// A heavy body keeps its burst speed for some tens of milliseconds, and at half load for good.
void Measurement::rest_after(const Sample& sample) {
  const bool may_heat = choice_.clock() == Clock::device && sample.elapsed > 100us &&
                        sample.elapsed < long_sample && progress_->series.total() > 15ms;
  if (may_heat) busy_wait(sample.elapsed);
}

void Measurement::end_series() {
  progress_->summary = progress_->series.summary();
  if (progress_->watch) {
    progress_->watch->look();
    progress_->watch->listen(progress_->summary);
  }
  const Nanoseconds time(progress_->summary.centre);
  if (choice_.clock() == Clock::device) {
    choice_.note_device_time(time);
  } else if (choice_.clock() == Clock::span && choice_.may_be_empty(time)) {
    require_some_work(sampler_, flush_, choice_);
  }
}

// Empty if the device clock turns out not to fit.
std::optional<Sample> Measurement::take_sample() {
  if (workload_.self_timed) return sampler_.self_timed();
  if (choice_.clock() == Clock::device) return take_device_sample();
  if (choice_.clock() == Clock::span) return sampler_.span(flush_);
  return sampler_.host(flush_, progress_->calls_per_sample);
}

std::optional<Sample> Measurement::take_device_sample() {
  const Stopwatch stopwatch;
  while (choice_.clock() == Clock::device) {
    const GatedSample sample = sampler_.gated(flush_, gate_timeout(first_call_.issue));
    if (sample.timed_out) {
      choice_.note_timeout(stopwatch.elapsed());
      progress_->series.note_lost_call();
    } else if (choice_.note_gated_sample() && waits_for_any_stream(sampler_, sample.issue)) {
      choice_.note_wait_elsewhere();
    } else {
      return Sample{sample.elapsed - progress_->event_pair, sample.issue};
    }
  }
  return {};
}

// The host clock is too coarse for one very short call, so a sample then averages several.
int Measurement::choose_calls_per_sample() {
  if (workload_.reset || settings_.cold || workload_.laps->any() ||
      first_call_.issue > long_sample) {
    return 1;
  }
  Nanoseconds quickest = sampler_.host(Sampler::warm).elapsed;
  for (int i = 0; i < 8 && quickest < 50us; ++i) {
    quickest = std::min(quickest, sampler_.host(Sampler::warm).elapsed);
  }
  return quickest < 1us ? static_cast<int>(std::ceil(4us / quickest)) : 1;
}

Timing Measurement::timing_of_series() {
  Timing timing;
  timing.clock = choice_.clock();
  timing.why_not_device = choice_.why_not_device();
  timing.why_slowed = choice_.why_slowed();
  timing.time = progress_->summary;
  timing.samples_ns.assign_range(progress_->series.samples());
  timing.issue_ns = summarize(progress_->issue_ns).centre;
  timing.calls_per_sample = progress_->calls_per_sample;
  timing.laps_ns = workload_.laps->centres();
  timing.flush_write_share = flush_;
  timing.event_pair = progress_->event_pair;
  if (progress_->watch) timing.condition = progress_->watch->condition();
  return timing;
}

std::optional<Sustained> Measurement::sustain(const Timing& burst) {
  const auto sample = [&] {
    if (settings_.before_sample) settings_.before_sample();
    return take_sample();
  };
  const Load load{burst.clock,
                  Nanoseconds(burst.time.centre),
                  Nanoseconds(burst.issue_ns),
                  stream_,
                  [&] { sampler_.queue_untimed(Sampler::warm); },
                  sample};
  if (settings_.sustained) {
    return measure_sustained(*testbed_, load, Sustain::always,
                             settings_.sampling.time.value_or(0ns));
  }
  const bool may_try = settings_.sustain_if_heavy && testbed_->calibration.has_gate();
  if (!may_try || burst.unfinished_work || burst.condition->shared) return {};
  if (!may_be_heavy(*testbed_, load, burst.condition->lowest_megahertz)) return {};
  return measure_sustained(*testbed_, load, Sustain::if_throttled);
}

void Measurement::complete_series() {
  const bool has_had_turns = progress_.has_value();
  take_turn(Nanoseconds::max());
  if (has_had_turns || choice_.clock() != Clock::device || !progress_->watch) return;
  const GpuCondition condition = progress_->watch->condition();
  if (condition.shared || !has_met_earlier_heat(progress_->spent, condition.lowest_megahertz,
                                                testbed_->rested_megahertz)) {
    return;
  }
  testbed_->cool_down();
  start_series();
  take_turn(Nanoseconds::max());
}

Timing Measurement::measure_on_chosen_clock() {
  complete_series();
  Timing timing = timing_of_series();
  const Nanoseconds time(timing.time.centre);
  timing.first_call_was_long =
      watches_first_call_ &&
      was_first_call_long(sampler_, first_call_.elapsed, time, place_of(timing.clock, testbed_));
  if (!progress_->watch) return timing;
  if (timing.clock == Clock::host && settings_.sampling.is_first_pass) {
    if (const auto left = work_left_after_host(sampler_, time))
      timing.unfinished_work = time + *left;
  }
  timing.sustained = sustain(timing);
  return timing;
}

Timing Measurement::finish() {
  make_current();
  Timing timing = measure_on_chosen_clock();
  if (choice_.clock() != timing.clock) {  // the body has begun to wait under load
    start_series();
    timing = measure_on_chosen_clock();
  }
  if (settings_.sustained && timing.sustained) {
    timing.time = timing.sustained->time;
    timing.issue_ns = timing.sustained->issue_ns;
  }
  sampler_.finish_gpu_work();
  // Calls that overlap can leave another output than a single one does.
  if (sampler_.have_calls_overlapped()) {
    run_once([](const Body& body, cudaStream_t stream) { body(stream); });
  }
  check("after the last sample",
        workload_.self_timed ? "fix the body or the check"
                             : "look for a race, or add reset() if the body works in place");
  return timing;
}

Obstacle Measurement::inspect_by_capture() {
  make_current();
  Inspection found = inspect(*testbed_, sampler_, first_call_.issue);
  kernels_ = std::move(found.kernels);
  return found.obstacle;
}

void Measurement::run_once(const BodyCaller& call) {
  make_current();
  sampler_.run_once(call);
}

}  // namespace warpwatch::harness
