#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <warpwatch/array.hpp>
#include <warpwatch/gpu.hpp>

#include "cuda/host_limits.hpp"
#include "text/text.hpp"

namespace warpwatch::detail {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

[[noreturn]] void refuse(double bytes, const std::string& where) {
  throw OutOfMemory(harness::formatted("{} do not fit in {}; choose a smaller size",
                                       harness::readable_amount(bytes, "B"), where));
}

void check_allocation(cudaError_t status, std::size_t bytes, const char* where) {
  try {
    check_cuda(status, "allocating");
  } catch (const CudaError&) {
    if (status == cudaErrorMemoryAllocation) refuse(static_cast<double>(bytes), where);
    throw;
  }
}

bool gpu_uses_host_memory() {
  int ordinal = 0;
  check_cuda(cudaGetDevice(&ordinal), "allocating");
  return device_attribute(cudaDevAttrIntegrated, ordinal) != 0;
}

void* allocate_device(std::size_t bytes) {
  if (gpu_uses_host_memory()) require_host_memory(bytes);
  void* data = nullptr;
  check_allocation(cudaMalloc(&data, bytes), bytes, "the GPU's free memory");
  std::unique_ptr<void, decltype(&cudaFree)> owner(data, cudaFree);
  WARPWATCH_CHECK(cudaMemset(data, 0, bytes));
  WARPWATCH_CHECK(cudaStreamSynchronize(nullptr));
  return owner.release();
}

void* allocate_host(Memory memory, std::size_t bytes) {
  require_host_memory(bytes);
  void* data = nullptr;
  if (memory == Memory::pinned) {
    check_allocation(cudaMallocHost(&data, bytes), bytes, "pinned memory");
  } else {
    const bool large = bytes >= huge_page;
    if (posix_memalign(&data, large ? huge_page : 64, bytes) != 0) {
      refuse(static_cast<double>(bytes), "host memory");
    }
    // Huge pages, as NumPy asks for, so that TLB misses do not slow a CPU baseline. It may fail.
    if (large) madvise(data, bytes, MADV_HUGEPAGE);
  }
  return std::memset(data, 0, bytes);
}

}  // namespace

// Linux grants memory that it does not have, and kills the process when the pages are touched.
void require_host_memory(std::size_t bytes) {
  if (bytes < huge_page) return;
  const double spare = 0.85 * harness::available_host_bytes();
  if (static_cast<double>(bytes) <= spare) return;
  refuse(static_cast<double>(bytes),
         "the " + harness::readable_amount(spare, "B") + " of memory that the host can spare");
}

void* allocate(Memory memory, std::size_t count, std::size_t element_bytes) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes)) {
    refuse(static_cast<double>(count) * static_cast<double>(element_bytes), "any memory");
  }
  if (bytes == 0) return nullptr;
  return memory == Memory::device ? allocate_device(bytes) : allocate_host(memory, bytes);
}

// This cannot throw. CUDA keeps the error, and the harness reads it after each case.
void release(Memory memory, void* data) noexcept {
  if (memory == Memory::pageable) {
    std::free(data);
  } else {
    static_cast<void>(memory == Memory::device ? cudaFree(data) : cudaFreeHost(data));
  }
}

void copy(Memory memory, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (memory == Memory::pageable) {
    std::memcpy(to, from, bytes);
    return;
  }
  // cudaMemcpy does not wait for non-blocking streams, and from pageable memory it can return
  // early.
  WARPWATCH_CHECK(cudaDeviceSynchronize());
  WARPWATCH_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  WARPWATCH_CHECK(cudaDeviceSynchronize());
}

// With all bits set, every floating-point type is NaN.
void poison(Memory memory, void* data, std::size_t bytes) {
  if (bytes == 0) return;
  if (memory != Memory::device) {
    std::memset(data, 0xff, bytes);
    return;
  }
  WARPWATCH_CHECK(cudaMemset(data, 0xff, bytes));
  WARPWATCH_CHECK(cudaDeviceSynchronize());
}

}  // namespace warpwatch::detail
