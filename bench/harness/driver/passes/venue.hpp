// Where cases run: in a worker, or in this process.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "driver/passes/worker.hpp"

namespace warpwatch::harness {

// No more cases can run.
struct RunStopped : std::runtime_error {
  using runtime_error::runtime_error;
};

class Venue {
 public:
  enum class Choice { this_process, workers_if_possible, workers_only };

  // `cases` must outlive the venue.
  Venue(Choice choice, Briefing briefing, const std::vector<const CaseSpec*>& cases)
      : choice_(choice), briefing_(std::move(briefing)), cases_(cases) {}

  // Gets a process ready, unless one is. Throws RunStopped.
  const Opening& open();

  // Ends the worker, so that open() starts a fresh one.
  void close() { worker_.reset(); }

  // Like close() and open(), but quicker.
  void renew();

  // The venue must be open. See Worker for `between_turns`.
  Outcome run(const Job& job, const std::function<void()>& between_turns);

  // No worker runs meanwhile.
  void while_still(const std::function<void()>& action);

  [[nodiscard]] bool is_this_process() const { return choice_ == Choice::this_process; }

 private:
  const Opening& open_here();
  const Opening& open_worker(std::unique_ptr<Worker> predecessor = {});
  const Opening& move_here(const std::string& what_befell_the_worker);

  Choice choice_;
  Briefing briefing_;
  const std::vector<const CaseSpec*>& cases_;
  std::optional<Runner> runner_;
  std::unique_ptr<Worker> worker_;
  std::string why_unusable_;  // of this process
};

}  // namespace warpwatch::harness
