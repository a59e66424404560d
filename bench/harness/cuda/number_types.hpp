// What the harness knows about each type of number.
#pragma once

#include <warpwatch/elements.hpp>

namespace warpwatch::harness {

struct NumberType {
  const char* name;
  double lowest;
  double highest;

  // These two are 0 for whole numbers. The first is how far two right ways to work out a result
  // can differ, as a share of it: a few roundings for the narrow types, and for the wide ones a sum
  // of many terms in another order.
  double usual_error = 0;
  double smallest_step = 0;

  [[nodiscard]] constexpr bool is_whole() const { return usual_error == 0; }
};

const NumberType& facts_of(detail::Number type);

}  // namespace warpwatch::harness
