#include <utility>
#include <warpwatch/axis.hpp>

#include "cases/axes.hpp"
#include "text/text.hpp"

namespace warpwatch {

using namespace harness;

namespace {

const AxisValue& value_of(const CaseSpec& spec, std::string_view name) {
  if (const AxisValue* value = spec.axis(name)) return *value;
  if (spec.group->find_axis(name) != nullptr) {
    throw NotItsTunable(formatted("the tunable {} is not one of the variant {}", in_quotes(name),
                                  in_quotes(spec.variant.name)));
  }
  throw std::logic_error(
      formatted("the group has no axis {}; add it with axis()", in_quotes(name)));
}

[[noreturn]] void refuse_kind(std::string_view name, const AxisValue& value) {
  constexpr const char* calls[] = {"axis()", "axis<double>()", "axis<std::string>()"};
  throw std::logic_error(
      formatted("read the axis {} with {}", in_quotes(name), calls[value.index()]));
}

template <class Kind>
const Kind& value_as(const CaseSpec& spec, std::string_view name) {
  const AxisValue& value = value_of(spec, name);
  if (const Kind* held = std::get_if<Kind>(&value)) return *held;
  refuse_kind(name, value);
}

}  // namespace

const std::string& Combination::variant() const { return spec_->variant.name; }

std::int64_t Combination::whole_number(std::string_view name, std::int64_t min,
                                       std::uint64_t max) const {
  const std::int64_t value = value_as<std::int64_t>(*spec_, name);
  if (value >= min && std::cmp_less_equal(value, max)) return value;
  throw std::out_of_range(
      formatted("{}={} does not fit the type that it is read as", one_line(name), value));
}

double Combination::number(std::string_view name) const {
  const AxisValue& value = value_of(*spec_, name);
  if (std::holds_alternative<std::string>(value)) refuse_kind(name, value);
  return as_double(value);
}

const std::string& Combination::text(std::string_view name) const {
  return value_as<std::string>(*spec_, name);
}

}  // namespace warpwatch
