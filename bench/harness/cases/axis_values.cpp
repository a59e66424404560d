#include "cases/axis_values.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <set>

#include "text/text.hpp"

namespace warpwatch {

double detail::as_written(float value) {
  const std::string text = harness::formatted("{}", value);
  double written = 0;
  std::from_chars(text.data(), text.data() + text.size(), written);
  return written;
}

Values powers_of_two(int first, int last, int step) {
  Values values;
  for (int power = std::max(first, 0); power <= std::min(last, 62); power += std::max(step, 1)) {
    values.push_back(std::int64_t{1} << power);
  }
  return values;
}

namespace harness {
namespace {

template <class T>
bool is(const AxisValue& value) {
  return std::holds_alternative<T>(value);
}

// "1000" or "2^20"
std::optional<std::int64_t> parse_power(std::string_view text) {
  const std::size_t caret = text.find('^');
  const auto base = parse_whole_number(text.substr(0, caret));
  if (!base || caret == std::string_view::npos) return base;
  const auto exponent = parse_whole_number(text.substr(caret + 1));
  if (!exponent || *exponent > 62) return {};
  std::int64_t value = 1;
  for (std::int64_t i = 0; i < *exponent; ++i) {
    if (__builtin_mul_overflow(value, *base, &value)) return {};
  }
  return value;
}

std::expected<AxisValue, std::string> read_integer(std::string_view text, bool may_be_negative) {
  const bool is_negative = may_be_negative && text.starts_with('-');
  if (const auto value = parse_power(text.substr(is_negative ? 1 : 0))) {
    return is_negative ? -*value : *value;
  }
  return std::unexpected(formatted("is not a whole number from {} to 2^62, such as 1000 or 2^20",
                                   may_be_negative ? "-2^62" : "0"));
}

std::expected<AxisValue, std::string> read_float(std::string_view text) {
  if (const auto power = parse_power(text)) return static_cast<double>(*power);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc{} && end == text.end() && std::isfinite(value)) return value;
  return std::unexpected("is not a finite number, such as 0.5 or 1e-6");
}

// An empty string, or one with a line break, would spoil the case's name.
bool is_printable(std::string_view text) { return !text.empty() && text == one_line(text); }

std::expected<AxisValue, std::string> read_text(const AxisSpec& axis, std::string_view text) {
  AxisValue value = std::string(text);
  if (axis.takes_any_text) {
    if (is_printable(text)) return value;
    return std::unexpected("is empty, or holds a control character");
  }
  if (std::ranges::contains(axis.values, value)) return value;
  return std::unexpected("is not one of " +
                         join(std::set(std::from_range, axis.values), ", ", flag_text));
}

}  // namespace

double as_double(const AxisValue& number) {
  return is<double>(number) ? std::get<double>(number)
                            : static_cast<double>(std::get<std::int64_t>(number));
}

AxisSpec make_axis(std::string name, std::vector<AxisValue> values, std::optional<Limits> limits) {
  if (std::ranges::any_of(values, is<std::string>)) {
    return {std::move(name), std::move(values), AxisKind::text};
  }
  if (std::ranges::any_of(values, is<double>)) {
    for (AxisValue& value : values) value = as_double(value);
    return {std::move(name), std::move(values), AxisKind::floating, limits};
  }
  Limits widened = limits.value_or(Limits{});
  for (const AxisValue& value : values) {
    const std::int64_t whole = std::get<std::int64_t>(value);
    widened = {std::min(widened.min, whole), std::max(widened.max, whole)};
  }
  return {std::move(name), std::move(values), AxisKind::integer, widened};
}

std::string fault_of(const AxisSpec& axis) {
  const std::string name = in_quotes(axis.name);
  if (axis.name.empty() || axis.name.find_first_of("/:=") != std::string::npos) {
    return "needs an axis name with no '/', ':' or '=', not " + name;
  }
  if (axis.values.empty()) return "has no values on its axis " + name;
  for (const AxisValue& value : axis.values) {
    if (axis.kind == AxisKind::text && !is<std::string>(value)) {
      return "mixes strings and numbers on its axis " + name;
    }
    if (is<std::string>(value) && !is_printable(std::get<std::string>(value))) {
      return "has an empty string or a control character on its axis " + name;
    }
    if (is<double>(value) && !std::isfinite(std::get<double>(value))) {
      return "has a number that is not finite on its axis " + name;
    }
  }
  return {};
}

std::optional<std::int64_t> parse_whole_number(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || text.starts_with('-')) return {};
  return value;
}

std::expected<AxisValue, std::string> read_value(const AxisSpec& axis, std::string_view text) {
  const auto read = [&] {
    if (axis.kind == AxisKind::text) return read_text(axis, text);
    if (axis.kind == AxisKind::floating) return read_float(text);
    return read_integer(text, axis.limits->min < 0);
  };
  return read().transform_error([&](const std::string& why) {
    return formatted("--axis {}: {} {}", axis.name, in_quotes(text), why);
  });
}

bool is_within_limits(const AxisSpec& axis, const AxisValue& value) {
  if (!axis.limits) return true;
  const auto [min, max] = *axis.limits;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return *whole >= min && *whole <= max;
  return (as_double(value) >= as_double(min) && as_double(value) <= as_double(max)) ||
         std::ranges::contains(axis.values, value);
}

std::string value_text(const AxisValue& value) {
  return std::visit([](const auto& held) { return formatted("{}", held); }, value);
}

std::string escaped_text(const AxisValue& value) {
  std::string text;
  for (const char letter : value_text(value)) {
    if (letter == ',' || letter == ':' || letter == '\\') text += '\\';
    text += letter;
  }
  return text;
}

std::string flag_text(const AxisValue& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value); whole != nullptr && *whole > 8192) {
    const auto bits = static_cast<std::uint64_t>(*whole);
    if (std::has_single_bit(bits)) return formatted("2^{}", std::countr_zero(bits));
  }
  return escaped_text(value);
}

}  // namespace harness
}  // namespace warpwatch
