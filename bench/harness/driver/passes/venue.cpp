#include "driver/passes/venue.hpp"

#include "driver/interruption.hpp"
#include "output/messages.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {

const Opening& Venue::open_here() {
  if (!why_unusable_.empty()) throw RunStopped(why_unusable_);
  const auto before_sample = [] {
    throw_if_interrupted();
    heartbeat();
  };
  if (!runner_) runner_.emplace(briefing_.gpu, Hooks{before_sample});
  return runner_->opening();
}

const Opening& Venue::move_here(const std::string& what_befell_the_worker) {
  notice(formatted("measuring in this process alone, because a fresh one cannot be used: {}",
                   what_befell_the_worker));
  close();
  choice_ = Choice::this_process;
  return open_here();
}

// A main() that cannot run twice at once, or that holds a GPU which admits one process at a time,
// still gets its cases measured.
const Opening& Venue::open_worker() {
  const bool may_move = choice_ == Choice::workers_if_possible;
  try {
    worker_.emplace(briefing_);
  } catch (const std::exception& error) {
    if (may_move) return move_here(error.what());
    throw RunStopped(formatted("a fresh process cannot be used: {}", error.what()));
  }
  const std::string why_no_gpu = worker_->opening().why_no_gpu;
  if (may_move && !why_no_gpu.empty() && open_here().machine) return move_here(why_no_gpu);
  return worker_->opening();
}

const Opening& Venue::open() {
  if (is_this_process()) return open_here();
  return worker_ ? worker_->opening() : open_worker();
}

Outcome Venue::run(const Job& job, const std::function<void()>& between_turns) {
  if (!is_this_process()) {
    choice_ = Choice::workers_only;  // it is too late to change the kind of run
    Outcome outcome = worker_->run(job, between_turns);
    if (!worker_->is_usable() || outcome.spoils_process) close();
    return outcome;
  }
  const CaseSpec& spec = *cases_[job.case_index];
  Outcome outcome = runner_->run(spec, job.request);
  if (!outcome.sticky_error.empty()) {
    why_unusable_ =
        formatted("{} left the GPU unusable in this process ({})", spec.name, outcome.sticky_error);
  }
  return outcome;
}

void Venue::while_still(const std::function<void()>& action) {
  worker_ ? worker_->while_paused(action) : action();
}

}  // namespace warpwatch::harness
