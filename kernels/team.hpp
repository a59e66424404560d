// A pool of threads for work that lasts microseconds. OpenMP's barrier spins until every thread has
// arrived, so with one core busy elsewhere a 70 us loop takes 8 ms. Here the caller does the part
// of any thread that has not started, and a waiting thread yields its core.
#pragma once

#include <sched.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warpwatch::kernels {

// Its threads poll for work, and so keep their cores busy, until it is destroyed.
class Team {
 public:
  // Returns when each thread runs, on a core of its own while there are enough.
  explicit Team(int size);

  [[nodiscard]] int size() const { return static_cast<int>(seats_.size()); }

  // Calls part(0) to part(size() - 1), once each, and rethrows what one throws.
  void run(const std::function<void(int)>& part);

  // Calls visit(first, count) on pieces of n elements, each on whichever thread is free.
  void share(std::size_t n, std::size_t piece,
             const std::function<void(std::size_t, std::size_t)>& visit);

 private:
  struct alignas(128) Seat {
    std::atomic<std::uint64_t> claimed_round = 0;
    std::atomic<std::uint64_t> finished_round = 0;
    std::exception_ptr failure;
  };

  void take_a_free_core();
  void try_part(int index, std::uint64_t round);

  std::mutex placing_;
  cpu_set_t taken_cores_{};
  std::atomic<int> placed_ = 0;

  std::vector<Seat> seats_;
  const std::function<void(int)>* part_ = nullptr;
  std::atomic<std::uint64_t> round_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace warpwatch::kernels
