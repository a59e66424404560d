// From a Number back to its type, and loops over elements that the host and the GPU share.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <warpwatch/elements.hpp>

namespace warpwatch::harness {

using detail::Number;

// Calls `use` with `data` as a pointer to its type. The choice is made at run time, so that one
// kernel serves every type, and every pair of types.
#pragma nv_exec_check_disable
template <class Use>
__host__ __device__ auto with_type(Number type, void* data, const Use& use) {
  // clang-format off
  switch (type) {
    case Number::f64: return use(static_cast<double*>(data));
    case Number::f32: return use(static_cast<float*>(data));
    case Number::f16: return use(static_cast<__half*>(data));
    case Number::bf16: return use(static_cast<__nv_bfloat16*>(data));
    case Number::e4m3: return use(static_cast<__nv_fp8_e4m3*>(data));
    case Number::e5m2: return use(static_cast<__nv_fp8_e5m2*>(data));
    case Number::i8: return use(static_cast<std::int8_t*>(data));
    case Number::i16: return use(static_cast<std::int16_t*>(data));
    case Number::i32: return use(static_cast<std::int32_t*>(data));
    case Number::i64: return use(static_cast<std::int64_t*>(data));
    case Number::u8: return use(static_cast<std::uint8_t*>(data));
    case Number::u16: return use(static_cast<std::uint16_t*>(data));
    case Number::u32: return use(static_cast<std::uint32_t*>(data));
    case Number::u64: return use(static_cast<std::uint64_t*>(data));
    default: return use(static_cast<bool*>(data));
  }
  // clang-format on
}

// The indices that one thread takes.
struct Stride {
  std::size_t first = 0;
  std::size_t step = 1;
};

__device__ inline Stride grid_stride() {
  return {std::size_t{blockIdx.x} * blockDim.x + threadIdx.x, std::size_t{gridDim.x} * blockDim.x};
}

constexpr unsigned striding_block = 256;

// No more than keep any current GPU busy.
inline unsigned striding_grid(std::size_t size) {
  return std::min<std::size_t>(size / striding_block + 1, 2048);
}

}  // namespace warpwatch::harness
