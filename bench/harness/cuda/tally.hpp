// One look at every element of two arrays, on the GPU if either is there.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>
#include <warpwatch/compare.hpp>

namespace warpwatch::harness {

// The integers are of the type that CUDA's atomics take.
struct Tally {
  unsigned long long wrong = 0;
  unsigned long long first_wrong = std::numeric_limits<unsigned long long>::max();
};

// The sizes must be equal.
Tally tally(const Elements& actual, const Elements& expected, Tolerance tolerance);

// The elements at `first`, `first + step` and so on.
std::vector<long double> values_of(const Elements& elements, std::size_t first, std::size_t step);

}  // namespace warpwatch::harness
