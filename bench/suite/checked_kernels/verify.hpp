// Checks every element of an output, bit for bit.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <warpwatch/array.hpp>

namespace warpwatch::suite {

// Outputs start as this NaN. No arithmetic on the inputs gives it, so an unwritten element shows.
constexpr float poison_value = std::bit_cast<float>(0xffffffffU);

void poison(float* data, std::size_t n, Memory memory);

// Calls visit(first, count) on pieces of n elements, on all cores if n is large.
void for_pieces(std::size_t n, const std::function<void(std::size_t, std::size_t)>& visit,
                std::size_t piece = 1 << 16);

namespace detail {
// Gets `count` elements, from index `first` of the whole.
using AreRight = std::function<bool(const float*, std::size_t first, std::size_t count)>;
void verify(float* data, std::size_t n, Memory memory, const AreRight& are_right);
}  // namespace detail

// Throws WrongAnswer unless data[i] is expected(i) throughout. Then poisons the data, so that the
// next check cannot pass on this run's output.
template <class Expected>
void verify(float* data, std::size_t n, Memory memory, const Expected& expected) {
  detail::verify(data, n, memory, [&](const float* actual, std::size_t first, std::size_t count) {
    // With no early exit, the compiler vectorises the loop.
    std::uint32_t wrong_bits = 0;
    for (std::size_t i = 0; i < count; ++i) {
      wrong_bits |= std::bit_cast<std::uint32_t>(actual[i]) ^
                    std::bit_cast<std::uint32_t>(expected(first + i));
    }
    return wrong_bits == 0;
  });
}

}  // namespace warpwatch::suite
