#include "driver/passes/passes.hpp"

#include <algorithm>

#include "driver/interruption.hpp"
#include "driver/processes/on_core.hpp"
#include "output/messages.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

Venue::Choice choose_venue(const Options& options) {
  if (options.turns) return Venue::Choice::workers_only;
  // Under a tool the times mean little, and its user wants one process to look at.
  const bool here = options.in_process || options.profile || is_under_a_tool();
  return here ? Venue::Choice::this_process : Venue::Choice::workers_if_possible;
}

Briefing briefing_for(const Options& options, const Selection& selection) {
  Briefing briefing{options.axes, {}, {}, options.timeout};
  for (const CaseSpec* spec : selection.cases) briefing.case_names.push_back(spec->name);
  if (selection.count_gpu_cases() > 0) briefing.gpu = options.device;
  return briefing;
}

void fail(CaseHistory& history, const std::string& message) {
  history.failure = message;
  notice(formatted("FAILED {}: {}", history.spec->row_name(), message));
}

}  // namespace

Passes::Passes(const Options& options, const Selection& selection, RunRecord& record)
    : options_(options),
      selection_(selection),
      record_(record),
      venue_(choose_venue(options), briefing_for(options, selection), selection.cases) {
  for (const CaseSpec* spec : selection.cases) {
    CaseHistory& history = record_.histories[spec->row_name()];
    history.spec = spec;
    index_of_[spec] = progress_.size();
    progress_.push_back({&history});
  }
  if (!selection.cases.empty()) until_stopped([&] { open(); });
  record_.sampling = PassLayout(options, progress_.size(), venue_.is_this_process()).describe();
}

std::optional<int> Passes::shared_core() const {
  return baton_ ? std::optional(baton_->core()) : std::nullopt;
}

void Passes::end_step() {
  const OnCore on_core(shared_core());
  if (baton_) venue_.while_still([&] { baton_->end_step(); });
}

void Passes::meet_other_side() {
  const Nanoseconds patience = std::min<Nanoseconds>(options_.timeout, std::chrono::seconds(30));
  try {
    baton_.emplace(Descriptor(options_.turns->socket), options_.turns->leads, patience);
  } catch (const TimedOut&) {
    throw RunStopped("the other program did not come to take turns");
  }
  record_.pair = baton_->pair();
}

void Passes::open() {
  if (options_.turns) meet_other_side();
  const Stopwatch stopwatch;
  const Opening& opening = venue_.open();
  elapsed_ = stopwatch.elapsed();
  record_.machine = opening.machine;
  record_.why_no_gpu = opening.why_no_gpu;
  end_step();
  if (selection_.has_plain_case()) {
    venue_.close();  // plain cases come first, and may want the GPU to themselves
    if (record_.machine && options_.device != 0) WARPWATCH_CHECK(cudaSetDevice(options_.device));
  }
}

void Passes::begin_pass() {
  const Stopwatch stopwatch;
  const bool is_first = record_.passes.empty();
  if (!is_first) venue_.renew();
  venue_.open();
  if (is_first) {
    layout_.emplace(options_, progress_.size(), venue_.is_this_process());
    if (venue_.is_this_process() && !options_.profile) {
      notice(
          "this is one process, so the intervals leave out the noise between processes and over "
          "time, which is most of it");
    }
    plan_.emplace(points_of(selection_.cases, baton_.has_value()), layout_->passes(),
                  count_answers(selection_.cases));
    if (!layout_->passes()) contests_.emplace(selection_.cases);
  }
  std::vector<Point> points = plan_->next_pass(elapsed_, stopwatch.elapsed());
  elapsed_ += stopwatch.elapsed();
  record_.passes.push_back({elapsed_, elapsed_});

  if (options_.shuffle && !baton_) std::ranges::shuffle(points, shuffler_);
  for (const Point& point : points) visits_left_.append_range(point);
  visits_in_pass_ = visits_left_.size();
}

void Passes::take_next_visit() {
  throw_if_interrupted();
  if (visits_left_.empty()) begin_pass();
  const std::size_t index = visits_left_.front();
  visits_left_.pop_front();
  CaseProgress& progress = progress_[index];
  show_progress(formatted("pass {} [{}/{}] {}", record_.passes.size(),
                          visits_in_pass_ - visits_left_.size(), visits_in_pass_,
                          progress.history->spec->name));
  const Stopwatch stopwatch;
  progress.has_lost = contests_ && contests_->has_lost(index);
  if (!progress.is_finished && !progress.has_lost) visit(index);
  plan_->note_visit(index, stopwatch.elapsed());
  record_.passes.back().end = elapsed_ += stopwatch.elapsed();
  if (plan_->is_last()) conclude(progress);
  end_step();
}

PassRequest Passes::request_for(std::size_t case_index) const {
  const CaseProgress& progress = progress_[case_index];
  PassRequest request =
      layout_->request_for(static_cast<int>(record_.passes.size()) - 1, progress.readings);
  request.profile = options_.profile;
  request.keep_samples = options_.keep_samples;
  request.record_timeline =
      !options_.destinations.timeline_file.empty() && progress.readings.empty();
  request.known_obstacle = progress.known_obstacle;
  if (contests_ && progress.readings.empty()) {
    request.sampling.losing_time = contests_->losing_time(case_index);
  }
  return request;
}

Passes::Attempt Passes::attempt(std::size_t case_index) {
  CaseProgress& progress = progress_[case_index];
  const Opening& opening = venue_.open();
  if (record_.machine && !opening.machine) throw RunStopped(opening.why_no_gpu);
  const OnCore on_core(shared_core());
  int turns = 0;
  Outcome outcome = venue_.run({case_index, request_for(case_index), shared_core()}, [&] {
    ++turns;
    baton_->hand_over();
  });
  for (const auto& [name, time_ns] : outcome.probes) {
    record_.passes.back().probes_ns[name].push_back(time_ns);
  }
  if (outcome.known_obstacle) progress.known_obstacle = outcome.known_obstacle;
  if (progress.kernels.empty()) progress.kernels = std::move(outcome.kernels);
  return {std::move(outcome), turns > 1};
}

// A lack of memory shows in many ways, such as a library's error or an abort. Unlike a rare fault
// of the case's own, it comes during set-up, and comes again. The case must then prove itself
// alone.
bool Passes::is_crowded_out(std::size_t case_index, const Attempt& failed) {
  const Ending ending = failed.outcome.ending;
  if (ending == Ending::out_of_memory || ending == Ending::unsupported) return true;
  return ending == Ending::failed && !failed.has_sampled &&
         attempt(case_index).outcome.ending == Ending::failed;
}

void Passes::visit(std::size_t case_index) {
  CaseProgress& progress = progress_[case_index];
  CaseHistory& history = *progress.history;
  if (history.spec->variant.needs_gpu && !record_.machine) {
    (baton_ ? history.no_turns : history.unsupported) = record_.why_no_gpu;
    return conclude(progress);
  }
  Attempt first = attempt(case_index);
  // Once only, because a body whose obstacle is known is not inspected.
  if (first.outcome.ending == Ending::needs_new_set_up) first = attempt(case_index);
  if (first.outcome.ending == Ending::ran) return keep(std::move(first.outcome), case_index);

  const std::string& message = first.outcome.message;
  if (baton_ && is_crowded_out(case_index, first)) {
    history.no_turns = message;
  } else if (first.outcome.ending == Ending::unsupported) {
    note_unsupported(history, message);
  } else {
    fail(history, message);
  }
  if (contests_) contests_->withdraw(case_index);
  progress.readings.clear();
  conclude(progress);
}

// A variant gives each reason once, though it may hold for hundreds of its cases.
void Passes::note_unsupported(CaseHistory& history, const std::string& reason) {
  history.unsupported = reason;
  if (!reasons_given_.insert(history.spec->variant_prefix() + reason).second) return;
  notice(formatted("unsupported {}: {}", history.spec->row_name(), reason));
}

void Passes::keep(Outcome outcome, std::size_t case_index) {
  CaseProgress& progress = progress_[case_index];
  if (options_.profile) return notice("ran once in the NVTX range " + progress.history->spec->name);
  if (contests_) contests_->note(case_index, *outcome.reading);
  progress.readings[static_cast<int>(record_.passes.size()) - 1] = std::move(*outcome.reading);
  if (outcome.timeline) progress.timeline = std::move(outcome.timeline);
}

void Passes::conclude(CaseProgress& progress) {
  progress.is_finished = true;
  const Readings readings = std::exchange(progress.readings, {});
  if (readings.empty()) return;
  CaseHistory& history = *progress.history;
  try {
    history.rows = options_.repetitions > 1 ? repetitions_of(readings, venue_.is_this_process())
                                            : std::vector{combine(readings)};
  } catch (const std::runtime_error& error) {
    return fail(history, error.what());
  }
  for (Row& row : history.rows) row.evidence.kernels = progress.kernels;
  if (progress.has_lost) history.rows.front().evidence.label.marks.insert({"clear loser"});
  if (!progress.timeline) return;
  progress.timeline->undisturbed = Nanoseconds(history.rows.front().time_ns);
  record_.timelines.push_back(std::move(*progress.timeline));
}

// Each case keeps the passes that it has had.
void Passes::stop(const std::string& why) {
  record_.why_stopped = why;
  for (CaseProgress& progress : progress_) {
    if (progress.is_finished) continue;
    progress.history->cut_short = true;
    conclude(progress);
  }
}

void Passes::until_stopped(const std::function<void()>& work) {
  try {
    work();
  } catch (const Interrupted&) {
    stop("interrupted");
  } catch (const RunStopped& reason) {
    stop(reason.what());
  }
  const bool is_over = plan_ && plan_->is_last() && visits_left_.empty();
  if (!is_over && record_.why_stopped.empty()) return;
  baton_.reset();
  venue_.close();
}

const CaseHistory& Passes::finish(const CaseSpec& spec) {
  const CaseProgress& progress = progress_[index_of_.at(&spec)];
  until_stopped([&] {
    while (!progress.is_finished) take_next_visit();
  });
  return *progress.history;
}

}  // namespace warpwatch::harness
