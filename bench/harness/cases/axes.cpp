#include "cases/axes.hpp"

#include <algorithm>
#include <set>

#include "cases/bad_input.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

using Coordinates = std::vector<Coordinate>;

// A cap never drops a value from --axis altogether: it still runs with the other axis's smallest
// default.
bool is_capped(const CaseSpec& spec, const CapSpec& cap, const AxisFlags& flags) {
  if (spec.axis(cap.first) == nullptr || spec.axis(cap.second) == nullptr) return false;
  const auto could_be_smaller = [&](const std::string& name) {
    const auto gives_it = [&](const auto& flag) { return std::ranges::contains(flag.first, name); };
    return std::ranges::none_of(flags, gives_it) &&
           *spec.axis(name) > std::ranges::min(spec.group->find_axis(name)->values);
  };
  const Combination at(spec);
  return at.axis<double>(cap.first) * at.axis<double>(cap.second) >
             static_cast<double>(cap.product) &&
         (could_be_smaller(cap.first) || could_be_smaller(cap.second));
}

bool breaks(const CaseSpec& spec, const Group::Rule& rule) {
  try {
    return !rule(Combination(spec));
  } catch (const NotItsTunable&) {
    return false;  // the rule is about other variants
  } catch (const std::exception& error) {
    throw BadInput(formatted("where() fails for {}: {}", spec.name, error.what()));
  }
}

bool is_left_out(const CaseSpec& spec, const AxisFlags& flags) {
  const auto caps_it = [&](const CapSpec& cap) { return is_capped(spec, cap, flags); };
  return std::ranges::any_of(spec.group->caps, caps_it) || is_ruled_out(spec);
}

void require_room(std::size_t cases) {
  if (cases <= max_cases) return;
  throw BadInput(
      formatted("the axes make more than {} cases; give --axis fewer values", max_cases));
}

std::vector<Coordinates> combinations(const GroupSpec& group, const VariantSpec& variant,
                                      const AxisFlags& flags) {
  std::vector<Coordinates> all(1);
  for (const Dimension& dimension : group.dimensions) {
    if (!group.applies(dimension, variant)) continue;
    const std::vector<AxisRow> rows = rows_of(dimension, flags);
    require_room(all.size() * rows.size());
    std::vector<Coordinates> longer;
    for (const Coordinates& start : all) {
      for (const AxisRow& row : rows) {
        Coordinates& next = longer.emplace_back(start);
        for (std::size_t i = 0; i < row.size(); ++i) {
          next.push_back({&dimension.axes[i], row[i], dimension.is_tunable});
        }
      }
    }
    all = std::move(longer);
  }
  return all;
}

std::string case_name(const GroupSpec& group, const VariantSpec& variant,
                      const Coordinates& coordinates) {
  std::string name = group.name + '/' + variant.full_name();
  for (const Coordinate& each : coordinates) {
    name += formatted("/{}:{}", each.axis->name, value_text(each.value));
  }
  return one_line(name);
}

}  // namespace

const AxisValue* CaseSpec::axis(std::string_view axis_name) const {
  for (const Coordinate& each : coordinates) {
    if (each.axis->name == axis_name) return &each.value;
  }
  return nullptr;
}

bool CaseSpec::is_on(std::string_view axis_name) const {
  const auto* value = std::get_if<std::int64_t>(axis(axis_name));
  return value != nullptr && *value == 1;
}

std::vector<AxisValue> CaseSpec::shape() const {
  std::vector<AxisValue> values;
  for (const Coordinate& each : coordinates) {
    if (!each.is_tunable) values.push_back(each.value);
  }
  return values;
}

std::string CaseSpec::variant_prefix() const { return case_name(*group, variant, {}) + '/'; }

std::vector<CaseSpec> expand(const Groups& groups, const AxisFlags& flags) {
  std::vector<CaseSpec> cases;
  std::set<std::string> names;
  for (const GroupSpec& group : groups) {
    for (const VariantSpec& variant : group.all_variants()) {
      for (Coordinates& coordinates : combinations(group, variant, flags)) {
        CaseSpec spec{case_name(group, variant, coordinates), &group, variant,
                      std::move(coordinates)};
        if (is_left_out(spec, flags)) continue;
        if (!names.insert(spec.name).second) throw BadInput("two cases are called " + spec.name);
        cases.push_back(std::move(spec));
        require_room(cases.size());
      }
    }
  }
  return cases;
}

std::optional<CaseSpec> reference_of(const CaseSpec& spec) {
  const GroupSpec& group = *spec.group;
  if (group.reference.empty()) return {};
  const VariantSpec& variant =
      *std::ranges::find(group.variants, group.reference, &VariantSpec::name);
  Coordinates shape = spec.coordinates;
  std::erase_if(shape, [](const Coordinate& each) { return each.is_tunable; });
  return CaseSpec{case_name(group, variant, shape), &group, variant, shape};
}

bool is_ruled_out(const CaseSpec& spec) {
  const auto rules_it_out = [&](const Group::Rule& rule) { return breaks(spec, rule); };
  return std::ranges::any_of(spec.group->rules, rules_it_out);
}

void require_within_limits(const CaseSpec& spec) {
  for (const auto& [axis, value, is_tunable] : spec.coordinates) {
    if (is_within_limits(*axis, value)) continue;
    throw BadInput(formatted("--axis {}={}: {} takes {} to {}", axis->name, flag_text(value),
                             spec.group->name, flag_text(axis->limits->min),
                             flag_text(axis->limits->max)));
  }
}

}  // namespace warpwatch::harness
