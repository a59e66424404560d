// Lets two programs take turns on one machine: only the one that holds the baton may work. Both go
// through the same list of steps, and neither starts a step before the other has ended the last.
#pragma once

#include <sched.h>

#include <cstdint>
#include <limits>
#include <random>

#include "driver/processes/channel.hpp"

namespace warpwatch::harness {

class Baton {
 public:
  // Returns once this side holds it. Exactly one side `leads`. Throws TimedOut if the other is not
  // there within `patience`, as when it waits for a lock that this one holds.
  Baton(Descriptor socket, bool leads, Nanoseconds patience) : other_(std::move(socket)) {
    other_.send(terms_);
    const std::optional<Terms> others = other_.receive<Terms>(patience);
    if (leads) return;
    terms_ = others.value_or(terms_);
    take();
  }
  Baton(const Baton&) = delete;
  Baton& operator=(const Baton&) = delete;
  ~Baton() { other_.stop_sending(); }

  // The same on both sides, and on no others.
  [[nodiscard]] std::uint64_t pair() const { return terms_.pair; }

  // Both sides work on this core. Cores differ in speed from moment to moment, and in a virtual
  // machine one that goes idle may come back as another.
  [[nodiscard]] int core() const { return static_cast<int>(terms_.core); }

  // Gives the other side a turn.
  void hand_over() {
    other_.send(steps_ended_);
    take();
  }

  void end_step() {
    ++steps_ended_;
    do {
      hand_over();
    } while (others_steps_ended_ < steps_ended_);
  }

 private:
  struct Terms {
    std::int64_t core = sched_getcpu();
    std::uint64_t pair = std::uint64_t{std::random_device{}()} << 32 | std::random_device{}();
  };

  // If the other side is gone, this one goes on alone.
  void take() {
    others_steps_ended_ =
        other_.receive<std::uint64_t>().value_or(std::numeric_limits<std::uint64_t>::max());
  }

  Channel other_;
  Terms terms_;
  std::uint64_t steps_ended_ = 0;
  std::uint64_t others_steps_ended_ = 0;
};

}  // namespace warpwatch::harness
