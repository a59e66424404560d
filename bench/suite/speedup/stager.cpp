#include "suite/speedup/stager.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <optional>

#include "kernels/add/add_cpu.hpp"

namespace warpwatch::suite {
namespace {

using kernels::Add;

constexpr int slots_per_thread = 3;
constexpr int most_threads = 16;

// Launches cost in proportion to n / chunk, and filling and draining the pipeline in proportion to
// chunk, so the best chunk grows as the square root of n, until a thread's slots would leave its
// cache.
std::size_t chunk_for(std::size_t n) {
  const auto balanced = static_cast<std::size_t>(64 * std::sqrt(n));
  return std::clamp<std::size_t>(balanced / 1024 * 1024, 1 << 13, 1 << 16);
}

int threads_for(std::size_t n, std::size_t chunk) {
  return static_cast<int>(
      std::clamp<std::size_t>(n / chunk, 1, std::min(usable_cores(), most_threads)));
}

}  // namespace

class Stager::Slot {
 public:
  Slot(float* a, float* b, cudaStream_t stream) : a_(a), b_(b), stream_(stream) {}

  void start(const Add& host) {
    std::copy_n(host.a, host.n, a_);
    std::copy_n(host.b, host.n, b_);
    kernels::add_with_few_blocks({a_, b_, a_, host.n, host.work}, pacing_blocks(host), stream_);
    pending_ = host;
  }

  void finish() {
    if (!pending_) return;
    WARPWATCH_CHECK(cudaStreamSynchronize(stream_));
    kernels::copy_streaming(pending_->c, a_, pending_->n);
    pending_.reset();
  }

 private:
  float* a_;
  float* b_;
  cudaStream_t stream_;
  std::optional<Add> pending_;
};

Stager::Stager(std::size_t n, int device)
    : device_(device),
      chunk_(chunk_for(n)),
      team_(threads_for(n, chunk_)),
      slots_(2 * chunk_ * slots_per_thread * threads()),
      streams_(slots_per_thread * threads() - 1) {}

Stager::Slot Stager::slot(int index, cudaStream_t first_stream) const {
  float* a = slots_.data() + 2 * chunk_ * index;
  return {a, a + chunk_, index == 0 ? first_stream : streams_[index - 1]};
}

void Stager::add(const Add& host, cudaStream_t stream) {
  std::atomic<std::size_t> next = 0;
  team_.run([&](int part) {
    WARPWATCH_CHECK(cudaSetDevice(device_));
    const int first_slot = slots_per_thread * part;
    std::array slots{slot(first_slot, stream), slot(first_slot + 1, stream),
                     slot(first_slot + 2, stream)};
    for (std::size_t first = 0; (first = next.fetch_add(chunk_)) < host.n;) {
      slots[0].finish();
      slots[0].start(host.slice(first, chunk_));
      std::ranges::rotate(slots, slots.begin() + 1);
    }
    for (Slot& last : slots) last.finish();
  });
}

}  // namespace warpwatch::suite
