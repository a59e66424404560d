// The parent's side of a fresh process that runs cases. A case that crashes or hangs there ends
// only that process.
#pragma once

#include <functional>
#include <memory>

#include "driver/passes/messages.hpp"
#include "driver/processes/fresh_process.hpp"

namespace warpwatch::harness {

class Worker {
 public:
  // Returns once it has opened the GPU, or has failed to. Throws if it cannot run the cases at all.
  // It starts while `predecessor`, if any, ends, but opens the GPU only after that.
  Worker(const Briefing& briefing, std::unique_ptr<Worker> predecessor);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  // An idle worker gets a moment to exit by itself, so that the program can clean up.
  ~Worker();

  // Returns once the program has cleaned up. Linux then still has to free what the process held.
  void dismiss();

  [[nodiscard]] const Opening& opening() const { return opening_; }

  // False once it has died, hung, lost the GPU or been dismissed.
  [[nodiscard]] bool is_usable() const { return is_usable_; }

  // `between_turns` is called only for Share::in_turns.
  Outcome run(const Job& job, const std::function<void()>& between_turns);

  // The worker stands still meanwhile.
  void while_paused(const std::function<void()>& action);

 private:
  Outcome await_outcome(const std::function<void()>& between_turns);

  FreshProcess process_;
  Nanoseconds timeout_;
  Opening opening_;
  bool is_usable_ = true;
};

}  // namespace warpwatch::harness
