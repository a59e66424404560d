#include "driver/passes/worker.hpp"

#include <stdexcept>

#include "text/text.hpp"

namespace warpwatch::harness {

Worker::Worker(const Briefing& briefing, std::unique_ptr<Worker> predecessor)
    : timeout_(briefing.timeout) {
  std::optional<Greeting> greeting;
  try {
    process_.channel().send(briefing);
    predecessor.reset();
    process_.channel().send(Go{});
    greeting = process_.channel().receive<Greeting>(timeout_);
  } catch (const TimedOut&) {
    throw std::runtime_error("it was not ready within " + readable_time(timeout_.count()));
  }
  if (!greeting) throw std::runtime_error("it " + process_.end());
  if (!greeting->refusal.empty()) throw std::runtime_error(greeting->refusal);
  opening_ = greeting->opening;
}

Worker::~Worker() { dismiss(); }

void Worker::dismiss() {
  if (!std::exchange(is_usable_, false)) return;
  process_.channel().stop_sending();
  try {
    process_.channel().receive<Report>(std::chrono::seconds(5));
  } catch (...) {
    process_.end();  // it is too slow, or the run was interrupted
  }
}

Outcome Worker::await_outcome(const std::function<void()>& between_turns) {
  std::optional<Outcome> if_it_ends;
  while (auto report = process_.channel().receive<Report>(timeout_)) {
    if (report->kind == Report::Kind::done) {
      is_usable_ = report->outcome->sticky_error.empty();
      return std::move(*report->outcome);
    }
    if (report->kind == Report::Kind::inspects) if_it_ends = report->outcome;
    if (report->kind == Report::Kind::wants_turn) {
      while_paused(between_turns);
      process_.channel().send(Go{});
    }
  }
  if (if_it_ends) return *if_it_ends;
  return {Ending::failed, formatted("its process {}; --in-process runs it where a debugger sees it",
                                    process_.end())};
}

Outcome Worker::run(const Job& job, const std::function<void()>& between_turns) {
  is_usable_ = false;
  try {
    process_.channel().send(job);
    return await_outcome(between_turns);
  } catch (const TimedOut&) {
    return {Ending::timed_out,
            formatted("timed out: it took no sample for {}; if it is only slow, raise --timeout",
                      readable_time(timeout_.count()))};
  }
}

void Worker::while_paused(const std::function<void()>& action) {
  process_.pause();
  action();
  process_.resume();
}

}  // namespace warpwatch::harness
