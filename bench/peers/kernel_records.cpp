#include "kernel_records.hpp"

#include <cuda_runtime_api.h>
#include <cupti.h>

#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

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

}  // namespace

void start_recording() {
  check_cupti(cuptiActivityRegisterCallbacks(give_buffer, read_buffer));
  check_cupti(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
}

std::vector<std::uint64_t> take_durations() {
  check_cupti(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
  const std::scoped_lock lock(durations_mutex);
  return std::exchange(durations, {});
}

}  // namespace warpwatch::peers
