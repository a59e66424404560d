// Prints the profiler's record of each kernel: "name l2 ns ns ...".
//
// Each clock is compared with records that follow its own flush. So `l2` is "warm", "memset" for
// NVBench's flush, or "matched" for ours, whose write shares are the arguments, one for each
// kernel.
#include <iostream>
#include <string_view>
#include <warpwatch/array.hpp>

#include "cuda/device.hpp"
#include "kernel_records.hpp"
#include "measure/l2_flush.hpp"
#include "timed_kernels.hpp"

namespace warpwatch::peers {
namespace {

void print_records(const std::vector<std::string>& write_shares) {
  constexpr std::size_t samples = 200;
  const Gpu gpu = harness::select_gpu(0);
  harness::L2Flush flush(gpu);
  const Stream stream;
  start_recording();
  std::size_t index = 0;
  for (const TimedKernel& timed : timed_kernels()) {
    const double write_share = std::stod(write_shares.at(index++));
    const Body body = timed.allocate();
    // After the arrays, since a cold time depends a little on where they lie.
    const DeviceArray<char> filler(gpu.l2_bytes);
    body(stream);
    WARPWATCH_CHECK(cudaDeviceSynchronize());
    for (const std::string_view l2 : {"warm", "memset", "matched"}) {
      take_durations();
      for (std::size_t i = 0; i < samples; ++i) {
        if (l2 == "memset") WARPWATCH_CHECK(cudaMemsetAsync(filler, 0, filler.bytes(), stream));
        if (l2 == "matched") flush.queue(write_share, stream);
        // Both clocks have a gate here. With no pause, a record would include the flush's tail.
        WARPWATCH_CHECK(cudaStreamSynchronize(stream));
        body(stream);
        WARPWATCH_CHECK(cudaStreamSynchronize(stream));
      }
      const std::vector<std::uint64_t> records = take_durations();
      if (records.size() != samples) throw std::runtime_error(timed.name + " is not one kernel");
      std::cout << timed.name << ' ' << l2;
      for (const std::uint64_t duration : records) std::cout << ' ' << duration;
      std::cout << '\n';
    }
  }
}

}  // namespace
}  // namespace warpwatch::peers

int main(int argc, char** argv) {
  try {
    warpwatch::peers::print_records({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
