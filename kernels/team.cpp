#include "kernels/team.hpp"

#include <algorithm>
#include <utility>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace warpwatch::kernels {
namespace {

template <class Condition>
void wait_until(const Condition& holds) {
  for (int polls = 1; !holds(); ++polls) {
    if (polls % 64 == 0) std::this_thread::yield();
#ifdef __x86_64__
    _mm_pause();  // leaves the core's units to its other hardware thread
#endif
  }
}

}  // namespace

Team::Team(int size) : seats_(size) {
  if (size == 1) return;
  take_a_free_core();
  for (int index = 1; index < size; ++index) {
    threads_.emplace_back([this, index](const std::stop_token& stop) {
      take_a_free_core();
      for (std::uint64_t seen = 0; !stop.stop_requested();) {
        wait_until([&] { return round_ != seen || stop.stop_requested(); });
        seen = round_;
        try_part(index, seen);
      }
    });
  }
  wait_until([&] { return placed_ == size; });
}

// Linux may start a thread on its creator's core, and leave it there for longer than a case is
// timed. The thread is moved and not bound, so that it can still leave a core that gets busy.
void Team::take_a_free_core() {
  const std::scoped_lock lock(placing_);
  cpu_set_t allowed{};
  cpu_set_t free{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  CPU_OR(&free, &allowed, &taken_cores_);
  CPU_XOR(&free, &free, &taken_cores_);
  // It fails if no core is free, and the thread then stays where it is.
  if (sched_setaffinity(0, sizeof free, &free) == 0) sched_setaffinity(0, sizeof allowed, &allowed);
  CPU_SET(sched_getcpu(), &taken_cores_);
  ++placed_;
}

void Team::try_part(int index, std::uint64_t round) {
  Seat& seat = seats_[index];
  std::uint64_t unclaimed = round - 1;
  if (seat.claimed_round != unclaimed) return;
  if (!seat.claimed_round.compare_exchange_strong(unclaimed, round)) return;
  try {
    (*part_)(index);
  } catch (...) {
    seat.failure = std::current_exception();
  }
  seat.finished_round = round;
}

void Team::run(const std::function<void(int)>& part) {
  if (size() == 1) return part(0);
  part_ = &part;
  const std::uint64_t round = ++round_;
  for (int index = 0; index < size(); ++index) try_part(index, round);
  std::exception_ptr failure;
  for (Seat& seat : seats_) {
    wait_until([&] { return seat.finished_round == round; });
    if (seat.failure) failure = std::exchange(seat.failure, nullptr);
  }
  if (failure) std::rethrow_exception(failure);
}

void Team::share(std::size_t n, std::size_t piece,
                 const std::function<void(std::size_t, std::size_t)>& visit) {
  std::atomic<std::size_t> next = 0;
  run([&](int) {
    for (std::size_t first = 0; (first = next.fetch_add(piece)) < n;) {
      visit(first, std::min(piece, n - first));
    }
  });
}

}  // namespace warpwatch::kernels
