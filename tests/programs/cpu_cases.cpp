// A user's program that needs no GPU: good cases, bad ones, and plain Google Benchmark ones.
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <thread>
#include <warpwatch/warpwatch.hpp>

namespace {

using namespace std::chrono_literals;
using warpwatch::Case;

void wait_us(Case& c) {
  const std::chrono::microseconds duration(c.axis("us"));
  c.time([&](cudaStream_t) { warpwatch::busy_wait(duration); });
}

// It reports the time that it meant to wait, so a busy host adds no slow calls.
void wait_steadily(Case& c) {
  const std::chrono::microseconds duration(c.axis("us"));
  c.time_reported(4, [&] {
    warpwatch::busy_wait(duration);
    return duration;
  });
}

void time_nothing(Case& c) {
  c.time([](cudaStream_t) {});
}

void with_counters(Case& c) {
  c.bytes(1000, 1e9);
  c.items(10);
  c.counter("always_zero", 0);
  c.counter("=a,\"b\"", 1);
  wait_us(c);
}

void in_laps(Case& c) {
  c.time([&](cudaStream_t) {
    warpwatch::busy_wait(100us);
    c.lap("first_ns");
    warpwatch::busy_wait(300us);
    c.lap(std::string("second") + "_ns");
  });
}

void counts_setups(Case& c) {
  static int setups = 0;
  c.counter("setups", ++setups);
  time_nothing(c);
}

template <bool resets>
void in_place(Case& c) {
  int value = 0;
  if (resets) {
    c.reset([&](cudaStream_t) {
      warpwatch::busy_wait(300us);
      value = 0;
    });
  }
  c.check([&] { return value == 1; });
  c.time([&](cudaStream_t) { ++value; });
}

void reports_its_time(Case& c) {
  warpwatch::Nanoseconds next{};
  c.reset([&](cudaStream_t) { next = 1234ns; });
  c.time_reported(4, [&] { return std::exchange(next, 1s); });
}

WARPWATCH("good/cache", "No flush for the CPU").warm_and_cold().cpu_variant("any", time_nothing);

WARPWATCH("good/wait", "A known time")
    .axis("us", {20, 200}, {1, 1'000'000})
    .cpu_variant("plain", wait_us)
    .cpu_variant("counters", with_counters);

WARPWATCH("good/steady", "The same time on any host")
    .axis("us", {20, 200})
    .cpu_variant("any", wait_steadily);

WARPWATCH("good/other", "Features")
    .cpu_variant("laps", in_laps)
    .cpu_variant("empty", counts_setups)
    .cpu_variant("reset", in_place<true>)
    .cpu_variant("reported", reports_its_time)
    .cpu_variant("unsupported", [](Case&) { throw warpwatch::Unsupported("no such unit"); });

void checks_too_late(Case& c) {
  time_nothing(c);
  c.check([] { return false; });
}

WARPWATCH("bad/case", "Mistakes")
    .cpu_variant("throws", [](Case& c) { c.time([](cudaStream_t) { throw 7; }); })
    .cpu_variant("odd_message", [](Case&) { throw std::runtime_error("a\x01 message"); })
    .cpu_variant("never_times", [](Case&) {})
    .cpu_variant("no_reset", in_place<false>)
    .cpu_variant("late_check", checks_too_late)
    .cpu_variant("no_axis", wait_us)
    .cpu_variant("shadows", [](Case& c) { c.counter("threads", 1); })
    .cpu_variant("nan", [](Case& c) { c.counter("ratio", NAN); })
    .cpu_variant("too_big", [](Case&) { warpwatch::HostArray<float>(std::size_t{1} << 42); });

void announce_then_sleep(Case& c, std::chrono::milliseconds each_sample) {
  std::cerr << "started\n";
  for (const warpwatch::Stopwatch stopwatch; stopwatch.elapsed() < 60s;) {
    static_cast<void>(c.measure(warpwatch::Clock::host,
                                [&](cudaStream_t) { std::this_thread::sleep_for(each_sample); }));
  }
}

WARPWATCH("fatal/case", "Ends of the process")
    .cpu_variant("endless", [](Case& c) { announce_then_sleep(c, 1ms); })
    .cpu_variant("stuck", [](Case& c) { announce_then_sleep(c, 60s); })
    .cpu_variant("exits", [](Case&) { std::exit(0); })
    .cpu_variant("aborts", [](Case&) { std::abort(); });

WARPWATCH("needs/gpu", "A GPU case").variant("any", time_nothing, warpwatch::Clock::host);

void plain_loop(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) warpwatch::busy_wait(10us);
  state.counters["zero"] = 0;
}
BENCHMARK(plain_loop)->Unit(benchmark::kMicrosecond);

void plain_error(benchmark::State& state) { state.SkipWithError("it broke"); }
BENCHMARK(plain_error);

}  // namespace
