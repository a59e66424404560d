// Makes L2 cold in the way that rotating buffers do. There, each call finds L2 as the call before
// left it: full of other data, part of which is still to be written back. That part costs the call
// time, so the flush reads and writes in the proportion that leaves as much of it as the body does.
#pragma once

#include <array>
#include <functional>
#include <warpwatch/array.hpp>
#include <warpwatch/gpu.hpp>

namespace warpwatch::harness {

// A long read is slower by what it must write back, so its time tells how much that is.
struct ReadTimes {
  static constexpr std::array write_shares{0.0, 0.25, 0.5, 1.0};
  std::array<double, write_shares.size()> after_flush{};  // with each of those shares
};

// The share of writes after which a call of the body changes nothing in the time of that read. The
// last two arguments are its times after a flush and a call, with no writes and with half.
double matching_write_share(const ReadTimes& alone, double after_no_writes, double after_half);

class L2Flush {
 public:
  explicit L2Flush(const Gpu& gpu);

  void queue(double write_share, cudaStream_t stream);

  // Call it before match().
  void calibrate(cudaStream_t stream);

  // Finds a body's share. `call` makes one call of it, which takes about `call_time`, after a flush
  // with the share that it is given.
  double match(const std::function<void(double)>& call, Nanoseconds call_time, cudaStream_t stream);

 private:
  template <std::size_t count>
  std::array<double, count> time_reads(const std::array<double, count>& write_shares, int rounds,
                                       const std::function<void(double)>& before,
                                       cudaStream_t stream);

  DeviceArray<char> filler_;
  std::size_t timed_bytes_;
  bool l2_can_persist_;
  ReadTimes alone_;
  DeviceArray<unsigned long long> read_times_;
};

}  // namespace warpwatch::harness
