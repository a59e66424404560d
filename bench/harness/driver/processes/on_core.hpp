#pragma once

#include <sched.h>

#include <optional>

namespace warpwatch::harness {

// Keeps this thread on one core, if it may use that core. Threads and processes that it starts
// meanwhile would be kept there too, so no user's code may run.
class OnCore {
 public:
  explicit OnCore(std::optional<int> core) {
    if (!core || *core < 0 || sched_getaffinity(0, sizeof allowed_, &allowed_) != 0) return;
    cpu_set_t one{};
    CPU_SET(*core, &one);
    is_kept_ = CPU_ISSET(*core, &allowed_) && sched_setaffinity(0, sizeof one, &one) == 0;
  }
  OnCore(const OnCore&) = delete;
  OnCore& operator=(const OnCore&) = delete;

  ~OnCore() {
    if (!is_kept_) return;
    // Whatever woke this thread shares the core. If it still wanted to run, we would be moved off.
    sched_yield();
    sched_setaffinity(0, sizeof allowed_, &allowed_);
  }

 private:
  cpu_set_t allowed_{};
  bool is_kept_ = false;
};

}  // namespace warpwatch::harness
