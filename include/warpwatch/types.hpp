// A variant that is a template, for each of several types.
#pragma once

#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>
#include <warpwatch/case.hpp>
#include <warpwatch/elements.hpp>

namespace warpwatch {

// A type's value on the axis `type`. For a type of your own, give it a member
// `static constexpr const char* name`, or specialise this.
template <class T>
std::string type_name() {
  if constexpr (constexpr auto number = detail::number_of<std::remove_cv_t<T>>();
                number.has_value()) {
    return detail::name_of(*number);
  } else {
    return T::name;
  }
}

// A list for several variants to share: using Floats = warpwatch::Types<float, __half>;
template <class... Each>
struct Types {};

// What WARPWATCH_TYPED makes: each type's name, and the function for it.
struct TypedFunction {
  std::vector<std::pair<std::string, std::function<void(Case&)>>> by_type;
};

namespace detail {

template <class... Each, class Instantiate>
TypedFunction for_types(Types<Each...>, Instantiate instantiate) {
  return {{{type_name<Each>(), instantiate(static_cast<Each*>(nullptr))}...}};
}

template <class... Each, class Instantiate>
TypedFunction for_types(Types<Types<Each...>>, Instantiate instantiate) {
  return for_types(Types<Each...>{}, instantiate);
}

}  // namespace detail
}  // namespace warpwatch

// For `template <class T> void function(Case&)`, with its types or one Types<…>:
// .variant("name", WARPWATCH_TYPED(function, float, __half))
// NOLINTBEGIN(bugprone-macro-parentheses): a template's name cannot stand in parentheses
#define WARPWATCH_TYPED(function, ...)                                                     \
  ::warpwatch::detail::for_types(::warpwatch::Types<__VA_ARGS__>{},                        \
                                 [](auto* type) -> void (*)(::warpwatch::Case&) {          \
                                   return function<std::remove_pointer_t<decltype(type)>>; \
                                 })
// NOLINTEND(bugprone-macro-parentheses)
