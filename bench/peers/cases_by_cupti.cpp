// Prints "NANOSECONDS NAME" for each case that is linked in: the profiler's mean time of the
// kernels in one call, over a long run. No sampling or stopping rule of ours takes part.
#include <iostream>
#include <numeric>

#include "cases/call_variant.hpp"
#include "kernel_records.hpp"

namespace warpwatch::peers {
namespace {

using namespace harness;
using namespace std::chrono_literals;

Nanoseconds mean_kernel_time(const Body& body, cudaStream_t stream, Nanoseconds duration) {
  take_durations();
  int calls = 0;
  for (const Stopwatch stopwatch; calls < 10 || stopwatch.elapsed() < duration; ++calls) {
    body(stream);
    WARPWATCH_CHECK(cudaStreamSynchronize(stream));
  }
  const std::vector<std::uint64_t> durations = take_durations();
  return Nanoseconds(std::accumulate(durations.begin(), durations.end(), 0.0) / calls);
}

void print_times() {
  Testbed testbed(0);
  start_recording();
  const PassRequest request;
  const Hooks hooks;
  for (const CaseSpec& spec : expand(registered_groups(), {})) {
    CaseState state(spec, &testbed, request, hooks);
    state.in_place_of_sampling = [&](const Workload& workload) {
      mean_kernel_time(workload.body, testbed.instruments.stream(), 0ms);  // to warm up
      const Nanoseconds time = mean_kernel_time(workload.body, testbed.instruments.stream(), 80ms);
      std::cout << std::fixed << time.count() << ' ' << spec.row_name() << '\n';
      return time;
    };
    call_variant(state);
  }
}

}  // namespace
}  // namespace warpwatch::peers

int main() {
  try {
    warpwatch::peers::print_times();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
