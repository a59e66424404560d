#include <mutex>
#include <warpwatch/error.hpp>

#include "kernels/add/add.hpp"

#if __has_include(<cub/device/device_transform.cuh>)
#include <cub/device/device_transform.cuh>

namespace warpwatch::kernels {
namespace {

void transform(const Add& add, cudaStream_t stream) {
  WARPWATCH_CHECK(cub::DeviceTransform::Transform(cuda::std::make_tuple(add.a, add.b), add.c,
                                                  static_cast<std::int64_t>(add.n),
                                                  cuda::std::plus<float>{}, stream));
}

// CUB 3.0 keeps the tile size that suited its first call. After a tiny one, large sizes would run
// a fifth slower for the rest of the process.
void make_a_large_first_call() {
  constexpr std::size_t n = 1 << 16;
  float* data = nullptr;
  WARPWATCH_CHECK(cudaMalloc(&data, n * sizeof(float)));
  WARPWATCH_CHECK(cudaMemset(data, 0, n * sizeof(float)));
  transform({data, data, data, n}, nullptr);
  WARPWATCH_CHECK(cudaFree(data));
}

}  // namespace

void add_cub(const Add& add, cudaStream_t stream) {
  static std::once_flag first_call;
  std::call_once(first_call, make_a_large_first_call);
  transform(add, stream);
}

}  // namespace warpwatch::kernels

#else

void warpwatch::kernels::add_cub(const Add& /*add*/, cudaStream_t /*stream*/) {
  throw Unsupported("this toolkit's CUB has no DeviceTransform");
}

#endif
