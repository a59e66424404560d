// What do streams cost, and when do kernels on them really run side by side?
//
// Only kernels that leave room on the GPU gain, and one launch on the legacy default stream takes
// the gain away.
#include <algorithm>

#include "suite/axes.hpp"
#include "suite/checked_kernels/spinners.hpp"
#include "suite/counters.hpp"

namespace warpwatch::suite {
namespace {

using namespace std::chrono_literals;

void create_destroy(Case& c) {
  c.time([](cudaStream_t) { const Stream stream; });
}

template <cudaError_t (*call)(cudaStream_t)>
void on_idle_stream(Case& c) {
  const Stream idle;
  c.time([&](cudaStream_t) { WARPWATCH_CHECK(call(idle)); });
}

WARPWATCH("streams/call", "What does each stream call cost the host?")
    .variant("create_destroy", create_destroy, Clock::host)
    .variant("query", on_idle_stream<cudaStreamQuery>, Clock::host)
    .variant("synchronize", on_idle_stream<cudaStreamSynchronize>, Clock::host);

template <bool fills_the_gpu>
void spread_over_streams(Case& c) {
  const int launches = count_on(c, "launches");
  const Spinners jobs(launches, Nanoseconds(6400us) / launches,
                      fills_the_gpu ? c.gpu().blocks_that_fill(kernels::spin_block) : 1);
  const SideStreams sides(size_on(c, "streams"));
  c.check([&] { jobs.verify(sides.size()); });
  time_per_launch(c, [&](cudaStream_t stream) {
    sides.fork(stream);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      c.trace(sides[i], "kernel", fills_the_gpu ? Sharing::takes_turns : Sharing::overlaps,
              [&] { jobs.launch(i, sides[i]); });
    }
    sides.join(stream);
  });
}

WARPWATCH("streams/concurrency", "How many streams help 6.4 ms of independent kernels?")
    .axis("streams", powers_of_two(0, 7), streams_limits)
    .axis("launches", {32, 128, 512}, launches_limits)
    .variant("small_grid", spread_over_streams<false>, Clock::span)
    .variant("full_grid", spread_over_streams<true>, Clock::span);

void launch_in_between(Case& c, unsigned stream_flags, cudaStream_t default_stream) {
  const SideStreams sides(size_on(c, "streams"), stream_flags);
  const Spinners jobs(sides.size(), 100us);
  const bool serialises = stream_flags == cudaStreamDefault && default_stream == cudaStreamLegacy;
  c.check([&] { jobs.verify(serialises ? 1 : 0); });
  c.time([&](cudaStream_t stream) {
    sides.fork(stream);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      jobs.launch(i, sides[i]);
      kernels::spin({}, 1, nullptr, default_stream);
    }
    sides.join(stream);
  });
}

void legacy(Case& c) { launch_in_between(c, cudaStreamDefault, cudaStreamLegacy); }
void per_thread(Case& c) { launch_in_between(c, cudaStreamDefault, cudaStreamPerThread); }
void non_blocking(Case& c) { launch_in_between(c, cudaStreamNonBlocking, cudaStreamLegacy); }

WARPWATCH("streams/default_stream", "What does a default-stream launch do to other streams?")
    .axis("streams", powers_of_two(0, 3), streams_limits)
    .variant("legacy", legacy, Clock::span)
    .variant("per_thread", per_thread, Clock::span)
    .variant("non_blocking", non_blocking, Clock::span);

template <bool high_priority>
void urgent_behind_backlog(Case& c) {
  int lowest = 0;
  int highest = 0;
  WARPWATCH_CHECK(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  if (high_priority && highest == lowest) throw Unsupported("this GPU has no stream priorities");
  const Stream urgent_stream(cudaStreamNonBlocking, high_priority ? highest : lowest);
  const SideStreams backlog_streams(size_on(c, "launches"));
  const Spinners backlog(backlog_streams.size(), 25us,
                         8 * c.gpu().blocks_that_fill(kernels::spin_block));
  const Spinners urgent(1, 1us);
  const Event done;

  c.skip_inspection();  // the backlog outlives the urgent kernel, which is the point
  c.reset([&](cudaStream_t) {
    WARPWATCH_CHECK(cudaDeviceSynchronize());
    for (std::size_t i = 0; i < backlog.size(); ++i) backlog.launch(i, backlog_streams[i]);
  });
  c.check([&] {
    const std::uint64_t end = urgent.stamps().front().end_ns;
    const auto stamps = backlog.stamps();
    urgent.verify();
    backlog.verify();
    const auto later = [&](const kernels::Stamp& stamp) { return stamp.begin_ns > end; };
    c.counter("overtaken", static_cast<double>(std::ranges::count_if(stamps, later)));
  });
  c.time([&](cudaStream_t stream) {
    urgent.launch(0, urgent_stream);
    WARPWATCH_CHECK(cudaEventRecord(done, urgent_stream));
    WARPWATCH_CHECK(cudaStreamWaitEvent(stream, done));
  });
}

WARPWATCH("streams/priority", "How long does an urgent kernel wait behind a backlog?")
    .axis("launches", powers_of_two(0, 4), streams_limits)
    .variant("equal", urgent_behind_backlog<false>, Clock::span)
    .variant("high", urgent_behind_backlog<true>, Clock::span);

}  // namespace
}  // namespace warpwatch::suite
