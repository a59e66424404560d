#include "measure/l2_flush.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "measure/instrument_kernels.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

// L2 does not always evict its oldest line: after twice its size, a few of the body's are left.
constexpr std::size_t l2_sizes_flushed = 3;
// A longer read would meet more of DRAM's pauses.
constexpr std::size_t l2_sizes_timed = 2;

constexpr int calibration_rounds = 8;
constexpr int most_matching_rounds = 6;
constexpr std::size_t most_reads = calibration_rounds * ReadTimes::write_shares.size();

// DRAM pauses for a microsecond about every 100 µs. Delays of up to that long keep the rounds out
// of step with it, so that the quickest read is one that met no pause.
constexpr int longest_delay_cycles = 200'000;

std::size_t whole_blocks(std::size_t bytes) {
  return (bytes / sweep_block_bytes + 1) * sweep_block_bytes;
}

}  // namespace

double matching_write_share(const ReadTimes& alone, double after_no_writes, double after_half) {
  // What each flush leaves to write back, as the time that it adds to the read.
  std::array left = alone.after_flush;
  std::inclusive_scan(left.begin(), left.end(), left.begin(),
                      [](double a, double b) { return std::max(a, b); });
  for (double& time : left) time -= alone.after_flush.front();
  const double left_by_half = left[2];

  // A call adds its own writes, and takes away the flush's share of the lines that it evicts.
  const double added = after_no_writes - alone.after_flush.front();
  const double taken_from_half = added - (after_half - alone.after_flush[2]);
  // Even a few writes in the flush slow a body that only reads, so noise must not pass for some.
  // What is well above the noise counts almost in full.
  const double noise = 0.04 * left.back();
  if (added <= noise) return 0;
  if (taken_from_half <= 0) return 1;
  const double written = added - noise * noise / added;

  const double wanted = left_by_half * written / taken_from_half;
  for (std::size_t i = 1; i < left.size(); ++i) {
    if (wanted >= left.at(i)) continue;
    return std::lerp(ReadTimes::write_shares.at(i - 1), ReadTimes::write_shares.at(i),
                     (wanted - left.at(i - 1)) / (left.at(i) - left.at(i - 1)));
  }
  return 1;
}

L2Flush::L2Flush(const Gpu& gpu)
    : filler_(whole_blocks(l2_sizes_flushed * gpu.l2_bytes)),
      timed_bytes_(whole_blocks(l2_sizes_timed * gpu.l2_bytes)),
      l2_can_persist_(device_attribute(cudaDevAttrMaxPersistingL2CacheSize, gpu.ordinal) > 0),
      read_times_(most_reads) {}

void L2Flush::queue(double write_share, cudaStream_t stream) {
  // Lines that the body loaded as "evict last" would outlive any sweep.
  if (l2_can_persist_) WARPWATCH_CHECK(cudaCtxResetPersistingL2Cache());
  launch_sweep({filler_, filler_.bytes(), write_share}, stream);
}

// For each share, the quickest read that followed before(share).
template <std::size_t count>
std::array<double, count> L2Flush::time_reads(const std::array<double, count>& write_shares,
                                              int rounds, const std::function<void(double)>& before,
                                              cudaStream_t stream) {
  WARPWATCH_CHECK(cudaMemsetAsync(read_times_, 0, read_times_.bytes(), stream));
  const std::size_t reads = rounds * count;
  for (std::size_t i = 0; i < reads; ++i) {
    if (i % count == 0) launch_delay(spread_evenly(i / count, longest_delay_cycles), stream);
    before(write_shares.at(i % count));
    launch_sweep({filler_, timed_bytes_, 0, read_times_.data() + i}, stream);
  }
  const std::vector<unsigned long long> times = read_times_.to_host();
  std::array<double, count> quickest{};
  quickest.fill(INFINITY);
  for (std::size_t i = 0; i < reads; ++i) {
    quickest.at(i % count) = std::min(quickest.at(i % count), static_cast<double>(times[i]));
  }
  return quickest;
}

void L2Flush::calibrate(cudaStream_t stream) {
  const auto flush = [&](double share) { queue(share, stream); };
  alone_ = ReadTimes{time_reads(ReadTimes::write_shares, calibration_rounds, flush, stream)};
}

// Writing back all of L2 takes some microseconds, so the longer the body, the less its share
// matters.
double L2Flush::match(const std::function<void(double)>& call, Nanoseconds call_time,
                      cudaStream_t stream) {
  if (call_time > 5ms) return 0.5;
  const int rounds = std::clamp(static_cast<int>(500us / call_time), 2, most_matching_rounds);
  const auto [after_no_writes, after_half] = time_reads(std::array{0.0, 0.5}, rounds, call, stream);
  return matching_write_share(alone_, after_no_writes, after_half);
}

}  // namespace warpwatch::harness
