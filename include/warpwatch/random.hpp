// Random inputs. A seed gives the same numbers on any GPU and on the host, and for any size.
#pragma once

#include <cstdint>
#include <optional>
#include <warpwatch/elements.hpp>

namespace warpwatch {

// Both ends can be drawn.
struct Between {
  double low;
  double high;
};

// Uniform, by default from -1 to 1, or over all of an integer type's values. Device memory is
// filled by the GPU. It waits for the GPU before and after.
void fill_random(const Elements& elements, std::uint64_t seed,
                 std::optional<Between> interval = {});

}  // namespace warpwatch
