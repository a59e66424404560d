#include "cases/axes.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <set>

#include "cases/bad_input.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

std::optional<std::int64_t> parse_value(std::string_view text) {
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

const AxisSpec* find_axis(const GroupSpec& group, std::string_view name) {
  for (const AxisSpec& axis : group.axes) {
    if (axis.name == name) return &axis;
  }
  return nullptr;
}

void require_known_axes(const Groups& groups, const AxisOverrides& overrides) {
  std::set<std::string> known;
  for (const GroupSpec& group : groups) {
    for (const AxisSpec& axis : group.axes) known.insert(axis.name);
  }
  for (const auto& [name, values] : overrides) {
    if (known.contains(name)) continue;
    throw BadInput(formatted("--axis: no axis is called {}; there are: {}", in_quotes(name),
                             join(known, ", ")));
  }
}

void require_well_formed(const GroupSpec& group) {
  const auto require = [&](bool holds, const std::string& fault) {
    if (!holds) throw BadInput(formatted("the group {} {}", in_quotes(group.name), fault));
  };
  require(!group.variants.empty(), "has no variant");
  for (const AxisSpec& axis : group.axes) {
    require(!axis.values.empty(), "has no values on its axis " + in_quotes(axis.name));
    require(find_axis(group, axis.name) == &axis, "has two axes called " + in_quotes(axis.name));
    require(!axis.name.empty() && axis.name.find_first_of("/:=") == std::string::npos,
            "needs an axis name with no '/', ':' or '=', not " + in_quotes(axis.name));
  }
  for (const CapSpec& cap : group.caps) {
    require(find_axis(group, cap.first) != nullptr && find_axis(group, cap.second) != nullptr,
            "caps an axis that it does not have");
  }
}

// A cap never drops a value from --axis altogether: it still runs with the other axis's smallest
// default.
bool is_capped(const CaseSpec& spec, const CapSpec& cap, const AxisOverrides& overrides) {
  const auto could_be_smaller = [&](const std::string& name) {
    const Values& defaults = find_axis(*spec.group, name)->values;
    return !overrides.contains(name) && *spec.axis(name) > std::ranges::min(defaults);
  };
  const double product =
      static_cast<double>(*spec.axis(cap.first)) * static_cast<double>(*spec.axis(cap.second));
  return product > static_cast<double>(cap.product) &&
         (could_be_smaller(cap.first) || could_be_smaller(cap.second));
}

void require_room(std::size_t cases) {
  if (cases <= max_cases) return;
  throw BadInput(
      formatted("the axes make more than {} cases; give --axis fewer values", max_cases));
}

std::vector<Values> combinations(const GroupSpec& group, const AxisOverrides& overrides) {
  std::vector<Values> all{{}};
  for (const AxisSpec& axis : group.axes) {
    const auto given = overrides.find(axis.name);
    const Values& values = given == overrides.end() ? axis.values : given->second;
    require_room(all.size() * values.size());
    std::vector<Values> longer;
    for (const Values& start : all) {
      for (const std::int64_t value : values) longer.emplace_back(start).push_back(value);
    }
    all = std::move(longer);
  }
  return all;
}

std::string case_name(const GroupSpec& group, const VariantSpec& variant, const Values& values) {
  std::string name = group.name + '/' + variant.name;
  for (std::size_t i = 0; i < values.size(); ++i) {
    name += formatted("/{}:{}", group.axes[i].name, values[i]);
  }
  return one_line(name);
}

}  // namespace

std::optional<std::int64_t> CaseSpec::axis(std::string_view axis_name) const {
  const AxisSpec* found = find_axis(*group, axis_name);
  if (found == nullptr) return {};
  return values[found - group->axes.data()];
}

std::string CaseSpec::variant_prefix() const { return case_name(*group, variant, {}) + '/'; }

std::optional<std::int64_t> parse_whole_number(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || text.starts_with('-')) return {};
  return value;
}

void parse_axis(std::string_view flag, AxisOverrides& overrides) {
  const std::size_t equals = flag.find('=');
  if (equals == 0 || equals == std::string_view::npos) {
    throw BadInput("--axis takes NAME=VALUE,VALUE, such as n=1000,2^20, not " + in_quotes(flag));
  }
  const std::string name(flag.substr(0, equals));
  Values& values = overrides[name];
  std::set seen(std::from_range, values);
  for (std::size_t start = equals + 1; start <= flag.size();) {
    const std::string_view text = flag.substr(start, flag.find(',', start) - start);
    const auto value = parse_value(text);
    if (!value) {
      throw BadInput(
          formatted("--axis {}: {} is not a whole number from 0 to 2^62, such as 1000 or 2^20",
                    name, in_quotes(text)));
    }
    if (seen.insert(*value).second) values.push_back(*value);
    start += text.size() + 1;
  }
}

std::vector<CaseSpec> expand(const Groups& groups, const AxisOverrides& overrides) {
  require_known_axes(groups, overrides);
  std::vector<CaseSpec> cases;
  std::set<std::string> names;
  for (const GroupSpec& group : groups) {
    require_well_formed(group);
    const std::vector<Values> grid = combinations(group, overrides);
    for (const VariantSpec& variant : group.all_variants()) {
      require_room(cases.size() + grid.size());
      for (const Values& values : grid) {
        CaseSpec spec{case_name(group, variant, values), &group, variant, values};
        const auto drops_it = [&](const CapSpec& cap) { return is_capped(spec, cap, overrides); };
        if (std::ranges::any_of(group.caps, drops_it)) continue;
        if (!names.insert(spec.name).second) throw BadInput("two cases are called " + spec.name);
        cases.push_back(std::move(spec));
      }
    }
  }
  return cases;
}

void require_within_limits(const CaseSpec& spec) {
  for (const AxisSpec& axis : spec.group->axes) {
    const std::int64_t value = *spec.axis(axis.name);
    if (value >= axis.limits.min && value <= axis.limits.max) continue;
    throw BadInput(formatted("--axis {}={}: {} takes {} to {}", axis.name, axis_value_text(value),
                             spec.group->name, axis_value_text(axis.limits.min),
                             axis_value_text(axis.limits.max)));
  }
}

std::string values_text(const Values& values) {
  return join(values, ",", [](std::int64_t value) { return std::to_string(value); });
}

std::string axis_value_text(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  if (value <= 8192 || !std::has_single_bit(bits)) return std::to_string(value);
  return formatted("2^{}", std::countr_zero(bits));
}

}  // namespace warpwatch::harness
