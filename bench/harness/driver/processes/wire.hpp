// Values as bytes, for another process of the same executable, which lays them out in the same way.
// A struct that is not trivially copyable needs `fields_of(T&)`, which ties its members together.
#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace warpwatch::harness::wire {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;

template <class... Arguments, template <class...> class Template>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
void write(std::string& bytes, const T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (is_a<T, std::optional>) {
    write(bytes, value.has_value());
    if (value) write(bytes, *value);
  } else if constexpr (is_a<T, std::map>) {
    write(bytes, value.size());
    for (const auto& [key, item] : value) write(bytes, key), write(bytes, item);
  } else if constexpr (requires { value.size(); }) {
    write(bytes, value.size());
    for (const auto& item : value) write(bytes, item);
  } else {
    std::apply([&](const auto&... field) { (write(bytes, field), ...); },
               fields_of(const_cast<T&>(value)));
  }
}

// Takes the value off the front of `bytes`.
template <class T>
T read(std::string_view& bytes) {
  T value{};
  if constexpr (std::is_trivially_copyable_v<T>) {
    if (bytes.size() < sizeof value) throw std::runtime_error("a message is cut short");
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
    bytes.remove_prefix(sizeof value);
  } else if constexpr (is_a<T, std::optional>) {
    if (read<bool>(bytes)) value = read<typename T::value_type>(bytes);
  } else if constexpr (is_a<T, std::map>) {
    for (auto left = read<std::size_t>(bytes); left > 0; --left) {
      auto& item = value[read<typename T::key_type>(bytes)];
      item = read<typename T::mapped_type>(bytes);
    }
  } else if constexpr (requires { value.size(); }) {
    for (auto left = read<std::size_t>(bytes); left > 0; --left) {
      value.insert(value.end(), read<typename T::value_type>(bytes));
    }
  } else {
    std::apply([&]<class... Field>(Field&... field) { ((field = read<Field>(bytes)), ...); },
               fields_of(value));
  }
  return value;
}

}  // namespace warpwatch::harness::wire
