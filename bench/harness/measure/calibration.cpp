#include "measure/calibration.hpp"

#include <unistd.h>

#include <string_view>
#include <warpwatch/graph.hpp>

#include "measure/statistics.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

struct GateTimedOut {};

using Before = std::function<void()>;

std::vector<double> gated_readings(
    Instruments& instruments, std::size_t count, const Body& body, const Before& before = [] {}) {
  std::vector<double> readings;
  for (int timeouts = 0; readings.size() < count;) {
    before();
    const GatedSample sample = instruments.gated_pair(instruments.stream(), body, 100ms);
    if (!sample.timed_out) {
      readings.push_back(sample.elapsed.count());
    } else if (++timeouts == 3) {
      throw GateTimedOut{};
    }
  }
  return readings;
}

// The GPU notices a kernel's end only at intervals (220 ns on an H100). Kernels of one length would
// all be rounded the same way, so the calibration uses many lengths, spread over several intervals.
constexpr int lengths = 64;
constexpr int cycles_between_lengths = 28;

int cycles_of(int kernel) { return kernel * cycles_between_lengths; }

void launch_kernel(int kernel, cudaStream_t stream) { launch_delay(cycles_of(kernel), stream); }

Nanoseconds delay_of(double cycles, const Calibration& calibration) {
  return Nanoseconds(1000 * cycles / calibration.sm_megahertz);
}

Nanoseconds centre_of(const std::vector<double>& readings, const Calibration& calibration) {
  return Nanoseconds(usual_mean(readings, calibration.event_tick.count()));
}

// `count` readings of each kernel, one kernel after another.
std::vector<double> read_all_lengths(
    Instruments& instruments, std::size_t count, const Before& before = [] {}) {
  std::vector<double> readings;
  for (int i = 0; i < lengths; ++i) {
    const auto launch = [i](cudaStream_t stream) { launch_kernel(i, stream); };
    readings.append_range(gated_readings(instruments, count, launch, before));
  }
  return readings;
}

// A pair around a kernel reads its own cost plus the kernel's length.
Nanoseconds cost_of_pair(std::vector<double> readings, const Calibration& calibration) {
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const auto kernel = static_cast<int>(i * lengths / readings.size());
    readings[i] -= delay_of(cycles_of(kernel), calibration).count();
  }
  return centre_of(readings, calibration) - calibration.empty_kernel;
}

// Graphs of the same kernels give their length.
void measure_event_pair(Instruments& instruments, Calibration& calibration) {
  // A first launch may wait for the GPU, so it must not be behind the gate.
  instruments.plain_pair(instruments.stream(),
                         [](cudaStream_t stream) { launch_kernel(0, stream); });
  const std::vector<double> readings = read_all_lengths(instruments, 8);
  calibration.event_tick = Nanoseconds(resolution(readings));
  const Nanoseconds mean_length =
      time_per_graph_step(instruments.stream(), lengths, launch_kernel, [&](const Body& graph) {
        instruments.plain_pair(instruments.stream(), graph);
        return centre_of(gated_readings(instruments, 15, graph), calibration);
      });
  calibration.empty_kernel = mean_length - delay_of(cycles_of(lengths - 1) / 2.0, calibration);
  calibration.event_pair = cost_of_pair(readings, calibration);
  calibration.empty_pair =
      centre_of(gated_readings(instruments, 20, [](cudaStream_t) {}), calibration);
}

}  // namespace

bool is_under_a_tool() {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    for (const char* prefix : {"CUDA_INJECTION64_PATH=", "NV_SANITIZER_INJECTION",
                               "NV_NSIGHT_INJECTION", "NSYS_PROFILING_SESSION_ID="}) {
      if (std::string_view(*entry).starts_with(prefix)) return true;
    }
  }
  return false;
}

double ramp_up(Instruments& instruments, double megahertz, Nanoseconds longest) {
  const Stopwatch stopwatch;
  double now = instruments.sm_megahertz(10us);
  while (now < megahertz && stopwatch.elapsed() < longest) now = instruments.sm_megahertz(1ms);
  return now;
}

Calibration calibrate(Instruments& instruments) {
  Calibration calibration;
  calibration.sm_megahertz = instruments.sm_megahertz(100us);
  if (is_under_a_tool()) {
    calibration.why_no_gate = Obstacle::tool_attached;
    return calibration;
  }
  try {
    measure_event_pair(instruments, calibration);
  } catch (const GateTimedOut&) {
    calibration.why_no_gate = Obstacle::launches_block;
  }
  return calibration;
}

Nanoseconds event_pair_now(Instruments& instruments, const Calibration& calibration,
                           std::size_t rounds, const Before& before) {
  if (!calibration.has_gate()) return calibration.event_pair;
  try {
    return cost_of_pair(read_all_lengths(instruments, rounds, before), calibration);
  } catch (const GateTimedOut&) {
    return calibration.event_pair;  // the GPU is so busy that the difference cannot matter
  }
}

}  // namespace warpwatch::harness
