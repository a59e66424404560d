// An axis, and its values as text.
#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <warpwatch/axis.hpp>

namespace warpwatch::harness {

enum class AxisKind { integer, floating, text };

struct AxisSpec {
  std::string name;
  std::vector<AxisValue> values;  // the defaults, all of its kind
  AxisKind kind = AxisKind::integer;
  std::optional<Limits> limits{};
  bool takes_any_text = false;
};

// One float among whole numbers makes them all floats. With no `limits`, whole numbers get the
// default ones, and floats get none.
AxisSpec make_axis(std::string name, std::vector<AxisValue> values,
                   std::optional<Limits> limits = {});

// Why the axis cannot be used, to follow "the group NAME"; empty if it can.
std::string fault_of(const AxisSpec& axis);

// Empty unless the text is only digits, and their number fits.
std::optional<std::int64_t> parse_whole_number(std::string_view text);

// The value, or why the axis cannot take it. Limits are not looked at.
std::expected<AxisValue, std::string> read_value(const AxisSpec& axis, std::string_view text);

// For a whole number or a float.
double as_double(const AxisValue& number);

bool is_within_limits(const AxisSpec& axis, const AxisValue& value);

// As in a case's name: "1048576", "0.25", "relu".
std::string value_text(const AxisValue& value);

// As --axis reads it back, with `\,` for a comma.
std::string escaped_text(const AxisValue& value);

// The same, with large powers of two as "2^20".
std::string flag_text(const AxisValue& value);

}  // namespace warpwatch::harness
