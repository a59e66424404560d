// Formatting that every room needs. It prints nothing, and no locale changes it.
#pragma once

#include <format>
#include <string>
#include <string_view>
#include <warpwatch/time.hpp>

namespace warpwatch::harness {

std::string formatted_from(std::string_view pattern, std::format_args values);

// std::format, compiled once. Each file that called it directly would take three seconds longer to
// compile.
template <class... Values>
std::string formatted(std::format_string<Values...> pattern, Values&&... values) {
  return formatted_from(pattern.get(), std::make_format_args(values...));
}

const char* name_of(Clock clock);

// "1.23 us", "45.6 GB/s"
std::string readable_time(double nanoseconds);
std::string readable_amount(double amount, std::string_view unit);

// Control characters become spaces: a message stays on one line, and JSON stays valid.
std::string one_line(std::string_view text);

// In double quotes, with quotes and backslashes escaped. It is also a valid JSON string.
std::string in_quotes(std::string_view text);

// The text of each item, with `separator` between them.
template <class Items, class ToText>
std::string join(const Items& items, std::string_view separator, ToText to_text) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text.append(before).append(to_text(item));
    before = separator;
  }
  return text;
}

template <class Texts>
std::string join(const Texts& texts, std::string_view separator) {
  return join(texts, separator, [](std::string_view text) { return text; });
}

}  // namespace warpwatch::harness
