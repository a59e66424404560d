// Ordinary bodies whose calls are not all alike, on the CPU.
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <warpwatch/warpwatch.hpp>

using namespace std::chrono_literals;
using namespace warpwatch;

namespace {

// The first call is one of the slow ones, which is no reason to ask for a reset.
void every_tenth(Case& c) {
  int calls = 0;
  c.time([&](cudaStream_t) { busy_wait(calls++ % 10 == 0 ? 4020us : 20us); });
}

void stalls_once(Case& c) {
  int calls = 0;
  c.time([&](cudaStream_t) { busy_wait(++calls == 25 ? 50ms : 20us); });
}

WARPWATCH("uneven", "Slow calls")
    .cpu_variant("tenth", every_tenth)
    .cpu_variant("stall", stalls_once);

template <bool resets>
void sorts(Case& c) {
  std::vector<unsigned> shuffled(100'000);
  std::ranges::generate(shuffled, std::mt19937(1));
  std::vector<unsigned> values = shuffled;
  if (resets) c.reset([&](cudaStream_t) { values = shuffled; });
  c.time([&](cudaStream_t) {
    if (!std::ranges::is_sorted(values)) std::ranges::sort(values);
  });
}

void starts_a_library(Case& c) {
  c.time([](cudaStream_t) {
    static bool has_started = false;
    busy_wait(std::exchange(has_started, true) ? 20us : 20ms);
  });
}

void builds_a_plan(Case& c) {
  std::vector<char> plan;
  c.time([&](cudaStream_t) {
    busy_wait(plan.empty() ? 5ms : 20us);
    plan.resize(10'000);
  });
}

void cannot_be_set_up_twice(Case& c) {
  static int set_ups = 0;
  if (++set_ups == 2) std::exit(1);
  bool has_started = false;
  c.time([&](cudaStream_t) { busy_wait(std::exchange(has_started, true) ? 20us : 20ms); });
}

void converges_in_three_calls(Case& c) {
  int calls = 0;
  c.time([&](cudaStream_t) { busy_wait(++calls <= 3 ? 10ms : 20us); });
}

// The stalls fall among the calls that look for a recurrence.
void converges_on_a_noisy_host(Case& c) {
  int calls = 0;
  c.time([&](cudaStream_t) {
    ++calls;
    busy_wait(calls == 1 || calls == 400 || calls == 700 ? 30ms : 20us);
  });
}

void touches_new_pages(Case& c) {
  constexpr std::size_t bytes = std::size_t{64} << 20;
  const std::unique_ptr<char, decltype(&std::free)> untouched(
      static_cast<char*>(std::malloc(bytes)), std::free);
  c.time([&](cudaStream_t) {
    for (std::size_t i = 0; i < bytes; i += 16384) untouched.get()[i] = 1;
    benchmark::ClobberMemory();
  });
}

WARPWATCH("first", "A first call that differs")
    .cpu_variant("in_place", sorts<false>)
    .cpu_variant("with_reset", sorts<true>)
    .cpu_variant("library", starts_a_library)
    .cpu_variant("converges", converges_in_three_calls)
    .cpu_variant("noisy", converges_on_a_noisy_host)
    .cpu_variant("plan", builds_a_plan)
    .cpu_variant("only_once", cannot_be_set_up_twice)
    .cpu_variant("pages", touches_new_pages);

void two_resets(Case& c) {
  std::string order;
  c.reset([&](cudaStream_t) { order = "a"; });
  c.reset([&](cudaStream_t) { order += "b"; });
  c.check([&] { return order == "ab"; });
  c.time([](cudaStream_t) {});
}

void two_checks(Case& c) {
  c.check([] { return false; });
  c.check([] { return true; });
  c.time([](cudaStream_t) {});
}

void own_counters(Case& c) {
  c.counter("max_ns", 7);
  c.time([](cudaStream_t) {});
}

WARPWATCH("twice", "What is given twice")
    .cpu_variant("resets", two_resets)
    .cpu_variant("checks", two_checks)
    .cpu_variant("counter", own_counters);

void counts_cores(Case& c) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) throw Unsupported("too many cores");
  c.counter("cores", CPU_COUNT(&cores));
  c.time([](cudaStream_t) {});
}

void pins_itself(Case& c) {
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  if (sched_setaffinity(0, sizeof one, &one) != 0) throw Unsupported("it cannot be pinned");
  counts_cores(c);
}

WARPWATCH("leak", "One case's setting")
    .cpu_variant("before", counts_cores)
    .cpu_variant("pins", pins_itself)
    .cpu_variant("after", counts_cores);

}  // namespace
