#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>
#include <warpwatch/elements.hpp>
#include <warpwatch/error.hpp>

namespace warpwatch {

// An element passes if it is within `absolute + relative * |expected|` of the expected one.
struct Tolerance {
  constexpr Tolerance(double absolute = 0, double relative = 0)
      : absolute(absolute), relative(relative) {}

  double absolute;
  double relative;
};

constexpr Tolerance relative_tolerance(double relative, double absolute = 0) {
  return {absolute, relative};
}

namespace detail {

void expect_near(const Elements& actual, const Elements& expected, Tolerance tolerance);

template <class Range, class = void>
struct Item {
  using type = std::decay_t<decltype(std::declval<const Range&>()[0])>;
};

// A proxy, such as that of std::vector<bool> or of Thrust, is not the item's type.
template <class Range>
struct Item<Range, std::void_t<typename Range::value_type>> {
  using type = typename Range::value_type;
};

template <class Range, class = void>
inline constexpr bool points_to_items = false;

template <class Range>
inline constexpr bool
    points_to_items<Range, std::void_t<decltype(std::data(std::declval<const Range&>()) ==
                                                &std::declval<const Range&>()[0])>> =
        std::is_pointer_v<decltype(std::data(std::declval<const Range&>()))>;

// Calls `use` with the range as Elements, which are a copy only if it cannot be read where it is.
template <class Range, class Use>
void as_elements(const Range& range, const Use& use) {
  using T = typename Item<Range>::type;
  constexpr bool is_usual = number_of<T>().has_value();
  const std::size_t size = std::size(range);
  if constexpr (is_usual && points_to_items<Range>) {
    // A view with a stride has a data() too.
    const auto is_in_place = [&](std::size_t i) { return &range[i] == std::data(range) + i; };
    if (size > 1 && is_in_place(1) && is_in_place(size - 1)) {
      return use(Elements(std::data(range), size, Memory::pageable));
    }
  }
  using Copied = std::conditional_t<is_usual, T, double>;
  const HostArray<Copied> copy(size);
  for (std::size_t i = 0; i < size; ++i) copy.data()[i] = static_cast<Copied>(range[i]);
  use(copy);
}

template <class T, Memory memory, class Use>
void as_elements(const Array<T, memory>& array, const Use& use) {
  if constexpr (number_of<T>().has_value()) {
    use(array);
  } else {
    as_elements(array.to_host(), use);
  }
}

template <class Use>
void as_elements(const Elements& elements, const Use& use) {
  use(elements);
}

}  // namespace detail

// Throws WrongAnswer, and names the first element that is out of tolerance. NaN never passes. Each
// side is an Array, Elements or a container, and their types can differ. If either is in device
// memory, the GPU compares them.
template <class Actual, class Expected>
void expect_near(const Actual& actual, const Expected& expected, Tolerance tolerance = {}) {
  detail::as_elements(actual, [&](const Elements& got) {
    detail::as_elements(
        expected, [&](const Elements& wanted) { detail::expect_near(got, wanted, tolerance); });
  });
}

}  // namespace warpwatch
