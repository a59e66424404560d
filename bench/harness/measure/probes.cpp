#include "measure/probes.hpp"

#include <cstdint>
#include <functional>

#include "measure/statistics.hpp"

namespace warpwatch::harness {
namespace {

constexpr std::size_t copied_bytes = std::size_t{4} << 20;
constexpr int launches = 16;
constexpr std::size_t array_elements = 65'536;  // too many for L1, and few enough for L2

// Each step needs the one before, so the time follows the core's clock.
void multiply_in_a_chain() {
  std::uint64_t value = 3;
  for (int i = 0; i < 10'000; ++i) {
    value *= value;
    asm volatile("" : "+r"(value));
  }
}

// Like most real loops and unlike the chain, it slows when the core's other hyperthread is busy.
void increment_twice(std::vector<std::uint32_t>& array) {
  for (int round = 0; round < 2; ++round) {
    for (std::uint32_t& element : array) ++element;
    asm volatile("" : : "r"(array.data()) : "memory");
  }
}

Nanoseconds wall_time(const std::function<void()>& work) {
  const Stopwatch stopwatch;
  work();
  return stopwatch.elapsed();
}

double typical_ns(const std::function<Nanoseconds()>& take_sample) {
  std::vector<double> samples(5);
  for (double& sample : samples) sample = take_sample().count();
  return usual_mean(samples);
}

}  // namespace

Probes::Probes(Testbed* testbed)
    : testbed_(testbed != nullptr && testbed->calibration.has_gate() ? testbed : nullptr),
      host_(testbed_ != nullptr ? copied_bytes : 0),
      device_(host_.size()),
      array_(array_elements) {}

ProbeTimes Probes::take() {
  ProbeTimes times{{"cpu_loop_ns", typical_ns([] { return wall_time(multiply_in_a_chain); })}};
  times["cpu_array_ns"] = typical_ns([&] { return wall_time([&] { increment_twice(array_); }); });
  if (testbed_ != nullptr) add_gpu_probes(times);
  return times;
}

void Probes::add_gpu_probes(ProbeTimes& times) {
  testbed_->make_current();
  Instruments& instruments = testbed_->instruments;
  const auto pair = [&](const Body& body) {
    return instruments.plain_pair(instruments.stream(), body);
  };
  const auto copy_ns = [&](void* to, const void* from) {
    const Body copy = [&](cudaStream_t stream) {
      WARPWATCH_CHECK(cudaMemcpyAsync(to, from, copied_bytes, cudaMemcpyDefault, stream));
    };
    return typical_ns([&] { return pair(copy).elapsed; });
  };
  const Body launch_many = [](cudaStream_t stream) {
    for (int i = 0; i < launches; ++i) launch_delay(0, stream);
  };
  const auto launch_and_wait = [&] {
    launch_delay(0, instruments.stream());
    WARPWATCH_CHECK(cudaStreamSynchronize(instruments.stream()));
  };
  times["launch_ns"] = typical_ns([&] { return pair(launch_many).issue / launches; });
  times["round_trip_ns"] = typical_ns([&] { return wall_time(launch_and_wait); });
  times["copy_in_ns"] = copy_ns(device_, host_);
  times["copy_out_ns"] = copy_ns(host_, device_);
}

}  // namespace warpwatch::harness
