// From groups and --axis flags to the list of cases.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "cases/axis_flags.hpp"

namespace warpwatch::harness {

constexpr std::size_t max_cases = 100'000;

struct Coordinate {
  const AxisSpec* axis;
  AxisValue value;
  bool is_tunable;
};

struct CaseSpec {
  std::string name;  // without the suffix that Google Benchmark adds
  const GroupSpec* group;
  VariantSpec variant;
  std::vector<Coordinate> coordinates;  // on every axis but the tunables of other variants

  [[nodiscard]] std::string row_name() const { return name + "/manual_time"; }

  // Null if the case does not have the axis.
  [[nodiscard]] const AxisValue* axis(std::string_view axis_name) const;
  [[nodiscard]] bool is_cold() const { return is_on("cold"); }
  [[nodiscard]] bool is_sustained() const { return is_on("sustained"); }
  [[nodiscard]] bool is_on(std::string_view axis_name) const;

  // Its values but those of tunables: the problem that it and its rivals solve.
  [[nodiscard]] std::vector<AxisValue> shape() const;

  // "group/variant/", which the row names of all the variant's cases start with.
  [[nodiscard]] std::string variant_prefix() const;
};

// A case was asked for a tunable of other variants.
struct NotItsTunable : std::logic_error {
  using logic_error::logic_error;
};

// The cases refer to `groups`.
std::vector<CaseSpec> expand(const Groups& groups, const AxisFlags& flags);

// The group's reference variant at the same shape, if the group has one.
std::optional<CaseSpec> reference_of(const CaseSpec& spec);

// By a where(), or by a type that the variant lacks.
bool is_ruled_out(const CaseSpec& spec);

// Limits differ between groups, so they apply only to the cases that the filter selects.
void require_within_limits(const CaseSpec& spec);

}  // namespace warpwatch::harness
