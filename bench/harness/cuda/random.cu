#include <cmath>
#include <stdexcept>
#include <warpwatch/error.hpp>
#include <warpwatch/random.hpp>

#include "cuda/number_types.hpp"
#include "cuda/numbers.cuh"

namespace warpwatch {
namespace harness {
namespace {

// SplitMix64, whose output at any index needs none of the earlier ones.
__host__ __device__ std::uint64_t random_bits(std::uint64_t stream, std::uint64_t index) {
  std::uint64_t bits = stream + (index + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

struct Draw {
  std::uint64_t stream;
  Between interval;

  // For whole numbers, modulo 2^64: the lowest, and how many there are to draw from.
  std::uint64_t lowest = 0;
  std::uint64_t choices = 0;

  template <class T>
  [[nodiscard]] __host__ __device__ T at(std::size_t index) const {
    const std::uint64_t bits = random_bits(stream, index);
    if constexpr (std::is_integral_v<T>) {
      const auto scaled = static_cast<std::uint64_t>((__uint128_t{bits} * choices) >> 64U);
      return static_cast<T>(choices == 0 ? bits : lowest + scaled);
    } else {
      const double share = static_cast<double>(bits >> 11U) * 0x1p-53;
      // Fused on the host too, so that it rounds as the GPU does.
      const double value = fma(share, interval.high - interval.low, interval.low);
      if constexpr (std::is_same_v<T, double>) {
        return value;
      } else {
        return T(static_cast<float>(value));
      }
    }
  }
};

struct Fill {
  Draw draw;
  std::size_t size;
  Stride stride;

  template <class T>
  __host__ __device__ void operator()(T* data) const {
    for (std::size_t i = stride.first; i < size; i += stride.step) data[i] = draw.at<T>(i);
  }
};

__global__ void warpwatch_fill_random(Number type, void* data, std::size_t size, Draw draw) {
  with_type(type, data, Fill{draw, size, grid_stride()});
}

std::uint64_t wrapped(double whole) {
  if (whole < 0) return static_cast<std::int64_t>(whole);
  return whole < 0x1p64 ? static_cast<std::uint64_t>(whole) : 0;
}

Draw draw_for(Number type, std::uint64_t seed, std::optional<Between> given) {
  const NumberType facts = facts_of(type);
  const bool is_whole = facts.is_whole();
  auto [low, high] =
      given.value_or(is_whole ? Between{facts.lowest, facts.highest} : Between{-1, 1});
  if (is_whole) low = std::ceil(low), high = std::floor(high);
  if (!std::isfinite(high - low) || low < facts.lowest || low > high || high > facts.highest) {
    throw std::logic_error(
        "random numbers need a low and a high end that fit their type, in order");
  }
  // The seed is mixed, or the seeds 1 and 2 would give related numbers.
  Draw draw{random_bits(seed, 0), {low, high}};
  if (!is_whole) return draw;
  // The highest 64-bit numbers round up to one that their type cannot hold.
  const bool has_rounded_up = high == facts.highest && high >= 0x1p63;
  draw.lowest = wrapped(low);
  draw.choices = wrapped(high) - draw.lowest + (has_rounded_up ? 0 : 1);
  return draw;
}

}  // namespace
}  // namespace harness

void fill_random(const Elements& elements, std::uint64_t seed, std::optional<Between> interval) {
  using namespace harness;
  const Draw draw = draw_for(elements.type, seed, interval);
  void* const data = const_cast<void*>(elements.data);
  if (elements.memory != Memory::pageable) WARPWATCH_CHECK(cudaDeviceSynchronize());
  if (elements.memory != Memory::device) {
    return with_type(elements.type, data, Fill{draw, elements.size, {}});
  }
  warpwatch_fill_random<<<striding_grid(elements.size), striding_block>>>(elements.type, data,
                                                                          elements.size, draw);
  check_launch();
  WARPWATCH_CHECK(cudaDeviceSynchronize());
}

}  // namespace warpwatch
