// Ordinary bodies that are easy to time wrongly: their calls differ, keep state, use streams of
// their own, or leave something behind.
#include <cstdlib>
#include <random>
#include <warpwatch/warpwatch.hpp>

#include "spin.cuh"

using namespace std::chrono_literals;
using namespace warpwatch;

namespace {

void wait_for(cudaStream_t stream) { WARPWATCH_CHECK(cudaStreamSynchronize(stream)); }

// Slow calls add 50 us to the mean.
template <bool waits>
void uneven(Case& c) {
  const std::chrono::microseconds usual(c.axis("us"));
  const std::int64_t period = c.axis("period");
  std::int64_t calls = 0;
  c.time([&](cudaStream_t stream) {
    spin(stream, usual + (++calls % period == 0 ? 50us * period : 0us));
    if (waits) wait_for(stream);
  });
}

WARPWATCH("uneven/periodic", "Slow calls that recur")
    .axis("us", {20, 95})
    .axis("period", {8, 50})
    .variant("device", uneven<false>)
    .variant("span", uneven<false>, Clock::span)
    .variant("host", uneven<true>, Clock::host);

void at_random(Case& c) {
  std::random_device random;
  c.time([&](cudaStream_t stream) { spin(stream, random() % 50 == 0 ? 520us : 20us); });
}

void slow_first(Case& c) {
  int calls = 0;
  c.time([&](cudaStream_t stream) { spin(stream, calls++ % 40 == 0 ? 420us : 20us); });
}

void waits_now_and_then(Case& c) {
  int calls = 0;
  c.time([&](cudaStream_t stream) {
    spin(stream, 20us);
    if (++calls % 40 != 0) return;
    wait_for(stream);
    spin(stream, 400us);
  });
}

WARPWATCH("uneven/other", "Slow calls that add 10 us to the mean")
    .variant("random", at_random)
    .variant("first", slow_first)
    .variant("waits", waits_now_and_then);

// Like a solver, it is slow only on data that it has not seen.
__global__ void converge(int* has_converged) {
  if (*has_converged == 0) spin_until(global_timer_ns() + 300'000);
  *has_converged = 1;
}

template <bool resets, bool waits>
void solves(Case& c) {
  const DeviceArray<int> state(1);
  if (resets) {
    c.reset([&](cudaStream_t s) { WARPWATCH_CHECK(cudaMemsetAsync(state, 0, state.bytes(), s)); });
  }
  c.time([&](cudaStream_t stream) {
    converge<<<1, 1, 0, stream>>>(state);
    if (waits) wait_for(stream);
  });
}

// As on a busy machine, the host stops for a moment twenty times a second.
void solves_between_stalls(Case& c) {
  const DeviceArray<int> state(1);
  Stopwatch since_stall;
  c.time([&](cudaStream_t stream) {
    converge<<<1, 1, 0, stream>>>(state);
    wait_for(stream);
    if (since_stall.elapsed() < 50ms) return;
    busy_wait(200us);
    since_stall = {};
  });
}

__global__ void add_one(float* out, const float* in) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  out[i] = in[i] + 1;
}

void on_managed_memory(Case& c) {
  constexpr std::size_t n = 1 << 20;
  float* data = nullptr;
  WARPWATCH_CHECK(cudaMallocManaged(&data, n * sizeof(float)));
  const std::shared_ptr<void> owner(data, [](void* owned) { static_cast<void>(cudaFree(owned)); });
  std::fill_n(data, n, 1.0F);
  c.time([&](cudaStream_t stream) { add_one<<<n / 256, 256, 0, stream>>>(data, data); });
}

void starts_up_on_the_host(Case& c) {
  bool has_started = false;
  c.time([&](cudaStream_t stream) {
    if (!std::exchange(has_started, true)) busy_wait(5ms);
    spin(stream, 5us);
  });
}

void launches_a_long_graph(Case& c) {
  const GraphExec graph(Graph(c.stream(), [](cudaStream_t stream) {
    for (int i = 0; i < 500; ++i) spin(stream, 0us);
  }));
  c.time([&](cudaStream_t stream) { graph.launch(stream); });
}

WARPWATCH("first/call", "A first call that differs")
    .variant("in_place", solves<false, false>)
    .variant("in_place_on_span", solves<false, false>, Clock::span)
    .variant("in_place_waiting", solves<false, true>)
    .variant("in_place_between_stalls", solves_between_stalls)
    .variant("with_reset", solves<true, false>)
    .variant("graph", launches_a_long_graph)
    .variant("managed", on_managed_memory)
    .variant("start_up", starts_up_on_the_host);

// Both halves end together, so nothing is left running.
template <int microseconds>
void half_escapes(Case& c) {
  const Stream own;
  c.time([&](cudaStream_t stream) {
    spin(own, std::chrono::microseconds(microseconds));
    spin(stream, std::chrono::microseconds(microseconds));
  });
}

void copy_escapes(Case& c) {
  const PinnedArray<char> host(1 << 20);
  const DeviceArray<char> device(1 << 20);
  const Stream own;
  c.time([&](cudaStream_t stream) {
    WARPWATCH_CHECK(cudaMemcpyAsync(device, host, host.bytes(), cudaMemcpyDefault, own));
    spin(stream, 500us);
  });
}

void forks_widely(Case& c) {
  const SideStreams sides(64);
  c.time([&](cudaStream_t stream) {
    sides.fork(stream);
    for (std::size_t i = 0; i < sides.size(); ++i) spin(sides[i], 5us);
    sides.join(stream);
  });
}

WARPWATCH("escape/work", "Work on other streams")
    .with_graph()
    .variant("long", half_escapes<100>)
    .variant("short", half_escapes<1>)
    .variant("copy", copy_escapes)
    .variant("forked", forks_widely);

WARPWATCH("upload/waited", "The body waits for a copy on a stream of its own")
    .axis("bytes", {4, 1 << 20, 1 << 24})
    .variant("any", [](Case& c) {
      const PinnedArray<char> host(c.axis("bytes"));
      const DeviceArray<char> device(host.size());
      const Stream own;
      c.time([&](cudaStream_t stream) {
        WARPWATCH_CHECK(cudaMemcpyAsync(device, host, host.bytes(), cudaMemcpyDefault, own));
        wait_for(own);
        spin(stream, 1us);
      });
    });

// As many programs do.
void exit_on_error(cudaError_t status) {
  if (status != cudaSuccess) std::exit(1);
}

void throw_on_error(cudaError_t status) { check_cuda(status, "a call"); }

template <void (*check)(cudaError_t)>
void keeps_last_result(Case& c) {
  const DeviceArray<float> in(256);
  float* result = nullptr;
  c.time([&](cudaStream_t stream) {
    float* next = nullptr;
    check(cudaMallocAsync(&next, in.bytes(), stream));
    add_one<<<1, 256, 0, stream>>>(next, in);
    if (float* last = std::exchange(result, next)) check(cudaFreeAsync(last, stream));
  });
  check(cudaFree(result));
}

void ping_pong(Case& c) {
  std::array<DeviceArray<float>, 2> buffers{DeviceArray<float>(256), DeviceArray<float>(256)};
  float steps = 0;
  const auto is_right = [&] { return buffers[0].to_host().front() == steps; };
  c.check(is_right);
  c.time([&](cudaStream_t stream) {
    add_one<<<1, 256, 0, stream>>>(buffers[1], buffers[0]);
    std::swap(buffers[0], buffers[1]);
    ++steps;
  });
  if (!is_right()) throw WrongAnswer("a step is missing after time()");
}

template <bool on_host>
void follows_last_call(Case& c) {
  const Event done;
  done.record(c.stream());
  c.time([&](cudaStream_t stream) {
    WARPWATCH_CHECK(on_host ? cudaEventSynchronize(done) : cudaStreamWaitEvent(stream, done));
    spin(stream, 10us);
    done.record(stream);
  });
  WARPWATCH_CHECK(cudaEventSynchronize(done));
}

__global__ void count_late(int* count) {
  spin_until(global_timer_ns() + 30'000);
  ++*count;
}

template <bool in_the_body>
void zeroes_on_the_host(Case& c) {
  const PinnedArray<int> count(1);
  if (!in_the_body) c.reset([&](cudaStream_t) { count[0] = 0; });
  c.check([&] { return count[0] == 1; });
  c.time([&](cudaStream_t stream) {
    if (in_the_body) count[0] = 0;
    count_late<<<1, 1, 0, stream>>>(count);
  });
}

void needs_its_reset(Case& c) {
  bool is_fresh = false;
  bool ran_stale = false;
  c.reset([&](cudaStream_t) { is_fresh = true; });
  c.time([&](cudaStream_t stream) {
    ran_stale |= !std::exchange(is_fresh, false);
    spin(stream, 10us);
  });
  c.counter("ran_stale", static_cast<double>(ran_stale));
}

WARPWATCH("stateful/body", "Right bodies that keep state")
    .variant("pool", keeps_last_result<throw_on_error>)
    .variant("pool_exits", keeps_last_result<exit_on_error>)
    .variant("host_reset", zeroes_on_the_host<false>)
    .variant("host_write", zeroes_on_the_host<true>)
    .variant("ping_pong", ping_pong)
    .variant("stream_waits", follows_last_call<false>)
    .variant("host_waits", follows_last_call<true>);
WARPWATCH("stateful/reset", "A reset before every call")
    .with_graph()
    .variant("any", needs_its_reset);

template <bool on_own_stream, bool waits>
void moves_bytes(Case& c) {
  const Stream own;
  c.bytes(1e6);
  c.counter("gpu_ns", 1);
  c.time([&](cudaStream_t stream) {
    spin(on_own_stream ? own : stream, 1us);
    if (waits) WARPWATCH_CHECK(cudaDeviceSynchronize());
  });
}

WARPWATCH("unwaited/short", "Rates on the host clock")
    .variant("given_stream", moves_bytes<false, false>, Clock::host)
    .variant("own_stream", moves_bytes<true, false>, Clock::host)
    .variant("waits", moves_bytes<false, true>, Clock::host);

std::size_t limit_of(cudaLimit limit) {
  std::size_t size = 0;
  WARPWATCH_CHECK(cudaDeviceGetLimit(&size, limit));
  return size;
}

cudaMemPool_t pool_of(const Case& c) {
  cudaMemPool_t pool = nullptr;
  WARPWATCH_CHECK(cudaDeviceGetMemPool(&pool, c.gpu().ordinal));
  return pool;
}

void reports_settings(Case& c) {
  unsigned flags = 0;
  cudaFuncCache cache{};
  std::uint64_t kept_bytes = 0;
  WARPWATCH_CHECK(cudaGetDeviceFlags(&flags));
  WARPWATCH_CHECK(cudaDeviceGetCacheConfig(&cache));
  WARPWATCH_CHECK(
      cudaMemPoolGetAttribute(pool_of(c), cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  c.counter("set_flags", flags);
  c.counter("set_cache", cache);
  c.counter("set_pool", static_cast<double>(kept_bytes));
  c.counter("set_stack", static_cast<double>(limit_of(cudaLimitStackSize)));
  if (c.gpu().compute_capability >= 80) {
    c.counter("set_l2", static_cast<double>(limit_of(cudaLimitPersistingL2CacheSize)));
  }
  c.time([](cudaStream_t stream) { spin(stream, 1us); });
}

void changes_settings(Case& c) {
  std::uint64_t kept_bytes = 1 << 30;
  WARPWATCH_CHECK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  WARPWATCH_CHECK(cudaDeviceSetCacheConfig(cudaFuncCachePreferShared));
  WARPWATCH_CHECK(
      cudaMemPoolSetAttribute(pool_of(c), cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  WARPWATCH_CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  const int most = device_attribute(cudaDevAttrMaxPersistingL2CacheSize, c.gpu().ordinal);
  if (most > 0) WARPWATCH_CHECK(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, most));
  reports_settings(c);
}

WARPWATCH("leak/settings", "One case's settings")
    .variant("before", reports_settings)
    .variant("changes", changes_settings)
    .variant("after", reports_settings);

}  // namespace
