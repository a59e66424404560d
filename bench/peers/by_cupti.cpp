// Prints the profiler's record of each kernel: "name l2 ns ns ...". A process of its own, because
// CUPTI slows every launch, even after it is turned off.
//
// Each clock is compared with records that follow its own flush. So `l2` is "warm", "memset" for
// NVBench's flush, or "matched" for ours, whose write shares are the arguments, one for each
// kernel.
#include <cupti.h>

#include <cstdlib>
#include <iostream>
#include <mutex>
#include <string_view>
#include <utility>
#include <warpwatch/array.hpp>

#include "cuda/device.hpp"
#include "measure/l2_flush.hpp"
#include "timed_kernels.hpp"

namespace warpwatch::peers {
namespace {

#if CUDART_VERSION >= 13000
using KernelRecord = CUpti_ActivityKernel10;
#else
using KernelRecord = CUpti_ActivityKernel9;
#endif

std::mutex durations_mutex;
std::vector<std::uint64_t> durations;

void check_cupti(CUptiResult result) {
  if (result != CUPTI_SUCCESS) throw std::runtime_error("CUPTI error " + std::to_string(result));
}

void CUPTIAPI give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = 1 << 20;
  *buffer = static_cast<std::uint8_t*>(std::aligned_alloc(8, *size));
  *most_records = 0;
}

void CUPTIAPI read_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t used) {
  const std::scoped_lock lock(durations_mutex);
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
    if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
    const auto* kernel = reinterpret_cast<const KernelRecord*>(record);
    if (std::string_view(kernel->name).contains("warpwatch_sweep")) continue;
    durations.push_back(kernel->end - kernel->start);
  }
  std::free(buffer);
}

std::vector<std::uint64_t> take_durations() {
  check_cupti(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
  const std::scoped_lock lock(durations_mutex);
  return std::exchange(durations, {});
}

void print_records(const std::vector<std::string>& write_shares) {
  constexpr std::size_t samples = 200;
  const Gpu gpu = harness::select_gpu(0);
  harness::L2Flush flush(gpu);
  const Stream stream;
  check_cupti(cuptiActivityRegisterCallbacks(give_buffer, read_buffer));
  check_cupti(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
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
