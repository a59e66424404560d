// Numbers of any usual type, in any memory, as the library's compiled code takes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <warpwatch/array.hpp>

// CUDA's own, whose headers are slow to compile.
// NOLINTBEGIN(bugprone-reserved-identifier)
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
// NOLINTEND(bugprone-reserved-identifier)

namespace warpwatch {
namespace detail {

// clang-format off
enum class Number { f64, f32, f16, bf16, e4m3, e5m2, i8, i16, i32, i64, u8, u16, u32, u64, boolean };
// clang-format on

const char* name_of(Number type);

template <class T>
constexpr std::optional<Number> number_of() {
  if constexpr (std::is_same_v<T, double>) {
    return Number::f64;
  } else if constexpr (std::is_same_v<T, float>) {
    return Number::f32;
  } else if constexpr (std::is_same_v<T, __half>) {
    return Number::f16;
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return Number::bf16;
  } else if constexpr (std::is_same_v<T, __nv_fp8_e4m3>) {
    return Number::e4m3;
  } else if constexpr (std::is_same_v<T, __nv_fp8_e5m2>) {
    return Number::e5m2;
  } else if constexpr (std::is_same_v<T, bool>) {
    return Number::boolean;
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    constexpr Number narrowest = std::is_signed_v<T> ? Number::i8 : Number::u8;
    constexpr int doublings = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
    return static_cast<Number>(static_cast<int>(narrowest) + doublings);
  } else {
    return std::nullopt;
  }
}

}  // namespace detail

// It owns nothing. Make one by hand for memory that is not in an Array.
struct Elements {
  template <class T>
  Elements(const T* data, std::size_t size, Memory memory = Memory::device)
      : data(data), size(size), bytes_each(sizeof(T)), memory(memory) {
    constexpr std::optional<detail::Number> known = detail::number_of<T>();
    static_assert(known.has_value(), "give vectors and structs as a pointer to their numbers");
    type = known.value_or(type);
  }

  template <class T, Memory where>
  Elements(const Array<T, where>& array) : Elements(array.data(), array.size(), where) {}

  [[nodiscard]] std::size_t bytes() const { return size * bytes_each; }

  const void* data;
  std::size_t size;
  std::size_t bytes_each;
  Memory memory;
  detail::Number type{};
};

}  // namespace warpwatch
