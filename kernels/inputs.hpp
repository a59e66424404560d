// Random inputs that the CPU and the GPU can each make for themselves, the same at any n.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace warpwatch::kernels {

enum class Input : std::uint32_t { a = 0x9e3779b9, b = 0x7f4a7c15 };

// A float holds 24 bits exactly, so a 24-bit integer is stored as that integer divided by 2^24.
__host__ __device__ inline float from_bits(std::uint32_t bits) {
  return static_cast<float>(static_cast<int>(bits & 0xffffffU)) * 0x1p-24F;
}
__host__ __device__ inline std::uint32_t to_bits(float value) {
  return static_cast<int>(value * 0x1p24F);
}

// In [0, 1).
__host__ __device__ inline float input_at(Input input, std::size_t index) {
  auto bits = static_cast<std::uint32_t>(index + (index >> 32U) * 0x632be5abU) +
              static_cast<std::uint32_t>(input);
  bits = (bits ^ (bits >> 16U)) * 0x85ebca6bU;
  bits = (bits ^ (bits >> 13U)) * 0xc2b2ae35U;
  return from_bits(bits ^ (bits >> 16U));
}

void fill_input(Input input, float* device_data, std::size_t n, cudaStream_t stream);

}  // namespace warpwatch::kernels
