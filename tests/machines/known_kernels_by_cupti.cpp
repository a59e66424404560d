// For each argument, a line of CUPTI's records, in ns, of the kernel that events/clock times at
// that kernel_us. The status is 77 if CUPTI does not work here.
#include <cupti.h>

#include <iostream>
#include <mutex>

#include "suite/checked_kernels/known_kernel.hpp"

namespace {

using namespace warpwatch;

constexpr std::size_t launches = 101;
constexpr std::size_t buffer_bytes = 1 << 20;

std::mutex printing;
std::size_t printed = 0;

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* record_limit) {
  *buffer = new std::uint8_t[buffer_bytes]();
  *bytes = buffer_bytes;
  *record_limit = 0;
}

void CUPTIAPI print_buffer(CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t,
                           std::size_t filled) {
  const std::scoped_lock lock(printing);
  for (CUpti_Activity* next = nullptr;
       cuptiActivityGetNextRecord(buffer, filled, &next) == CUPTI_SUCCESS;) {
    if (next->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
    // Later versions of the record keep these two fields where they were.
    const auto& record = *reinterpret_cast<const CUpti_ActivityKernel9*>(next);
    std::cout << record.end - record.start << (++printed % launches == 0 ? '\n' : ' ');
  }
  delete[] buffer;
}

int print_records(const std::vector<std::string>& spins_us) {
  // Before CUPTI starts, so that their own set-up is not recorded. The first raises the SM clock.
  const Stream stream;
  const suite::KnownKernel warm_up(std::chrono::milliseconds(100));
  warm_up.launch(stream);
  warm_up.verify();
  std::vector<suite::KnownKernel> kernels;
  kernels.reserve(spins_us.size());
  for (const std::string& spin : spins_us) {
    kernels.emplace_back(std::chrono::microseconds(std::stoi(spin)));
  }

  CUptiResult result = cuptiActivityRegisterCallbacks(lend_buffer, print_buffer);
  if (result == CUPTI_SUCCESS) result = cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  if (result != CUPTI_SUCCESS) {
    std::cerr << "CUPTI does not start here: error " << result << '\n';
    return 77;
  }
  for (const suite::KnownKernel& kernel : kernels) {
    for (std::size_t i = 0; i < launches; ++i) {
      kernel.launch(stream);
      WARPWATCH_CHECK(cudaStreamSynchronize(stream));
    }
  }
  result = cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  const std::scoped_lock lock(printing);
  if (result == CUPTI_SUCCESS && printed == launches * kernels.size()) return 0;
  std::cerr << "CUPTI gave " << printed << " records, and status " << result << '\n';
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return print_records({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
