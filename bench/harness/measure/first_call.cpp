#include "measure/first_call.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <functional>
#include <string>

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

using Call = std::function<Nanoseconds()>;

constexpr Nanoseconds brief_gate = 500us;  // for a call that may load a kernel, which waits for it
constexpr Nanoseconds long_gate = 30ms;    // which hides the host's start-up

std::size_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

rusage usage_of(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return usage;
}

long page_faults() {
  const rusage usage = usage_of(RUSAGE_SELF);
  return usage.ru_minflt + usage.ru_majflt;
}

// A busy host takes the core away every few milliseconds, which looks like a slow call that recurs.
// So a call that spent nearly all its time waiting for the core counts only for the rest.
Call without_preemption(const Call& call) {
  return [call]() -> Nanoseconds {
    const rusage before = usage_of(RUSAGE_THREAD);
    const std::clock_t start = std::clock();
    const Nanoseconds elapsed = call();
    const std::chrono::duration<double, std::ratio<1, CLOCKS_PER_SEC>> worked(std::clock() - start);
    const rusage after = usage_of(RUSAGE_THREAD);
    const bool lost_core = after.ru_nivcsw > before.ru_nivcsw;
    const bool slept = after.ru_nvcsw > before.ru_nvcsw;
    if (lost_core && !slept && worked < elapsed / 5) return worked;
    return elapsed;
  };
}

// CUDA has no list of allocations, but Linux lists the ranges that the managed-memory driver maps.
bool holds_managed_memory() {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (!line.ends_with("nvidia-uvm")) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto* start = reinterpret_cast<const void*>(std::stoull(line, nullptr, 16));
    cudaPointerAttributes attributes{};
    WARPWATCH_CHECK(cudaPointerGetAttributes(&attributes, start));
    if (attributes.type == cudaMemoryTypeManaged) return true;
  }
  return false;
}

// A stall of the host can only lengthen a call, so one that is too long gets more tries.
std::optional<Nanoseconds> far_shorter_call(Nanoseconds first, Place place, int tries,
                                            const Call& call) {
  const Stopwatch stopwatch;
  for (int calls = 0; calls < tries && stopwatch.elapsed() < 1s; ++calls) {
    if (const Nanoseconds later = call(); is_far_longer(first, later, place)) return later;
  }
  return {};
}

// A solver may need several calls to finish, and those all count as first calls.
constexpr int most_first_calls = 32;
constexpr int tries_against_stalls = 3;

// A first call that later ones equal now and then is one of the body's slow calls. Among many
// calls, two can be stalls.
bool recurs(Nanoseconds first, Place place, const Call& call) {
  const Stopwatch stopwatch;
  int long_calls = 0;
  for (int calls = 0; calls < 1000; ++calls) {
    if (stopwatch.elapsed() > 1s) return long_calls >= 2;
    const Nanoseconds later = call();
    long_calls += static_cast<int>(later > first / 3 && !is_far_longer(first, later, place));
    if (long_calls == 3) return true;
  }
  return false;
}

// A first call that touches new pages, or keeps what it allocates, is a start-up.
std::optional<FirstAndLater> compare_on_cpu(Sampler& sampler) {
  const Call call = without_preemption([&] { return sampler.host(Sampler::warm).elapsed; });
  const std::size_t heap_before = heap_bytes();
  const long before = page_faults();
  const Nanoseconds first = call();
  const long between = page_faults();
  const bool has_allocated = heap_bytes() > heap_before + 1024;
  const auto later = far_shorter_call(first, Place::cpu_alone, most_first_calls, call);
  if (!later || has_allocated || between - before > page_faults() - between + 16) return {};
  if (recurs(first, Place::cpu_alone, call)) return {};
  return FirstAndLater{first, *later};
}

std::optional<FirstAndLater> compare_on_gpu(Testbed& testbed, Sampler& sampler, Place place) {
  wait_for_gpu("the work queued during set-up");
  testbed.recover();
  const GatedSample first = sampler.gated(Sampler::warm, long_gate);
  const Call call = [&] { return time_as_first_call(sampler).elapsed; };
  if (!far_shorter_call(first.elapsed, place, most_first_calls, call)) return {};
  // A graph's first launch also uploads it from the host.
  if (place == Place::gpu_alone && sampler.run_held(long_gate).launches == 0) {
    place = Place::gpu_and_host;
  }
  GatedSample cold{};  // as the first may have been
  const Call cold_call = [&] {
    cold = sampler.gated(Sampler::Flush(1), long_gate);
    if (!cold.timed_out) return cold.elapsed;
    // A host that has waited out the long gate is slow to go on. The first call has paid that delay
    // once, but this time will be multiplied by up to eight, so only a quarter of it counts.
    const Nanoseconds prompt = sampler.gated(Sampler::Flush(1), brief_gate).elapsed;
    return cold.elapsed - 0.75 * std::max(cold.elapsed - prompt, Nanoseconds{});
  };
  if (!far_shorter_call(first.elapsed, place, tries_against_stalls, cold_call)) return {};
  // If only the first call waited, the host's start-up may be part of its time. And managed memory
  // moves to the GPU in the first call.
  if ((first.timed_out && !cold.timed_out) || holds_managed_memory()) return {};
  // A body that waits would sit out the gate each time, and so meet far more stalls of the host.
  const Call ungated_call = [&] { return sampler.span(Sampler::warm).elapsed; };
  const Call& later = cold.timed_out ? ungated_call : call;
  // A first call that waited may have lost its core too, so then such calls must count.
  if (recurs(first.elapsed, place, first.timed_out ? later : without_preemption(later))) return {};
  return FirstAndLater{first.elapsed, cold.elapsed};
}

}  // namespace

Place place_of(Clock clock, const Testbed* testbed) {
  if (testbed == nullptr) return Place::cpu_alone;
  return clock == Clock::device ? Place::gpu_alone : Place::gpu_and_host;
}

bool is_far_longer(Nanoseconds first, Nanoseconds later, Place place) {
  if (place == Place::cpu_alone) return first > 3 * later + 1ms;  // its threads may have to start
  // The first copy into memory that the host has just written can take five times as long.
  return first > (place == Place::gpu_alone ? 2 : 8) * later + 20us;
}

// A graph's first launch is always long, and its body has had a variant of its own.
bool can_watch_first_call(const Testbed* testbed, const Workload& workload,
                          const Settings& settings) {
  const bool is_first_look = settings.sampling.is_first_pass && !settings.known_obstacle;
  if (!settings.inspect || !is_first_look || settings.as_graph || workload.reset) return false;
  if (testbed == nullptr) return true;
  // Under WSL2 and on Jetson, the host may not touch managed memory while a gate is running.
  return testbed->calibration.has_gate() &&
         (settings.clock == Clock::device ||
          device_attribute(cudaDevAttrConcurrentManagedAccess, testbed->gpu.ordinal) != 0);
}

// Only a call that is timed in the same way settles it. Comparing with Time first spares most
// bodies that call.
bool was_first_call_long(Sampler& sampler, Nanoseconds first, Nanoseconds time, Place place) {
  const Call call = [&] { return time_as_first_call(sampler).elapsed; };
  return is_far_longer(first, time, place) &&
         far_shorter_call(first, place, tries_against_stalls, call);
}

Sample time_as_first_call(Sampler& sampler) {
  if (!sampler.has_gpu()) return sampler.host(Sampler::warm);
  return sampler.gated(Sampler::warm, brief_gate);
}

std::optional<FirstAndLater> find_long_first_call(Testbed* testbed, const Workload& workload,
                                                  Clock clock) {
  const bool on_gpu = testbed != nullptr;
  Sampler sampler(testbed, on_gpu ? testbed->instruments.stream() : nullptr, workload);
  const auto times = on_gpu ? compare_on_gpu(*testbed, sampler, place_of(clock, testbed))
                            : compare_on_cpu(sampler);
  sampler.finish_gpu_work();
  return times;
}

void fail_as_in_place(const FirstAndLater& times) {
  throw std::runtime_error(formatted(
      "the first call takes {} and a later one {}, so later calls find their work already done; "
      "add reset() to restore the input, or call the body once before time() if that is intended",
      readable_time(times.first.count()), readable_time(times.later.count())));
}

}  // namespace warpwatch::harness
