#include "driver/passes/venue.hpp"

#include <unistd.h>

#include <fstream>

#include "cuda/shared_library.hpp"
#include "driver/interruption.hpp"
#include "output/messages.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

// A new worker's main() takes what this one's has taken. If that is much, or is on the GPU, it may
// not fit until the old worker's memory is free.
bool main_holds_little() {
  constexpr std::size_t most_bytes = std::size_t{256} << 20;
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * getpagesize() < most_bytes && !is_loaded("libcuda.so.1");
}

}  // namespace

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
const Opening& Venue::open_worker(std::unique_ptr<Worker> predecessor) {
  const bool may_move = choice_ == Choice::workers_if_possible;
  try {
    worker_ = std::make_unique<Worker>(briefing_, std::move(predecessor));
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

void Venue::renew() {
  if (is_this_process()) return;
  if (!main_holds_little()) close();
  if (worker_) worker_->dismiss();
  open_worker(std::move(worker_));
}

Outcome Venue::run(const Job& job, const std::function<void()>& between_turns) {
  const CaseSpec& spec = *cases_[job.case_index];
  if (!is_this_process()) {
    choice_ = Choice::workers_only;  // it is too late to change the kind of run
    Outcome outcome = worker_->run(job, between_turns);
    const std::string& reference = spec.group->reference;
    const bool died_or_hung = !worker_->is_usable() && outcome.sticky_error.empty();
    if (died_or_hung && !reference.empty() && reference != spec.variant.name) {
      outcome.message +=
          formatted("; its reference {} runs first, and could be at fault", in_quotes(reference));
    }
    if (!worker_->is_usable() || outcome.spoils_process) close();
    return outcome;
  }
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
