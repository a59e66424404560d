#include "cases/registry.hpp"

#include <algorithm>
#include <cstdio>

#include "cases/bad_input.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

struct Registry {
  Groups groups;
  bool was_read = false;

  ~Registry() {
    if (was_read) return;
    // With no call of run(), no other part of the harness is there to say this.
    static_cast<void>(
        std::fputs("warpwatch: the WARPWATCH cases were left out, because main() never called "
                   "warpwatch::run(); remove BENCHMARK_MAIN(), or link warpwatch in place of "
                   "benchmark_main\n",
                   stderr));
  }
};

Registry& registry() {
  static Registry instance;
  return instance;
}

std::string fault_of_roles(const GroupSpec& group) {
  std::vector<std::string> named_variants;
  for (const Dimension& dimension : group.dimensions)
    named_variants.append_range(dimension.tuned_variants);
  if (std::ranges::contains(named_variants, group.reference)) {
    return "gives its reference a tunable; register one setting as a variant of its own";
  }
  if (!group.baseline.empty()) named_variants.push_back(group.baseline);
  if (!group.reference.empty()) named_variants.push_back(group.reference);
  for (const std::string& name : named_variants) {
    if (std::ranges::contains(group.variants, name, &VariantSpec::name)) continue;
    return formatted("names the variant {}, which it does not have", in_quotes(name));
  }
  return {};
}

std::string fault_of(const GroupSpec& group) {
  if (!group.misuse.empty()) return group.misuse;
  if (group.variants.empty()) return "has no variant";
  for (const Dimension& dimension : group.dimensions) {
    for (const AxisSpec& axis : dimension.axes) {
      if (std::string fault = fault_of(axis); !fault.empty()) return fault;
      if (dimension.is_tunable && (axis.name == "cold" || axis.name == "sustained")) {
        return formatted("makes {} a tunable; call tunable() right after its axis", axis.name);
      }
      if (group.find_axis(axis.name) != &axis) return "has two axes called " + in_quotes(axis.name);
    }
  }
  const auto is_numeric = [&](const std::string& name) {
    const AxisSpec* axis = group.find_axis(name);
    return axis != nullptr && axis->kind != AxisKind::text;
  };
  for (const CapSpec& cap : group.caps) {
    if (!is_numeric(cap.first) || !is_numeric(cap.second)) {
      return "caps an axis that it does not have, or one of strings";
    }
  }
  return fault_of_roles(group);
}

}  // namespace

GroupSpec& add_group() { return registry().groups.emplace_back(); }

const Groups& registered_groups() {
  registry().was_read = true;
  return registry().groups;
}

void require_well_formed(const Groups& groups) {
  for (const GroupSpec& group : groups) {
    const std::string fault = fault_of(group);
    if (!fault.empty()) throw BadInput(formatted("the group {} {}", in_quotes(group.name), fault));
  }
}

std::vector<std::string> Dimension::names() const {
  std::vector<std::string> all(axes.size());
  std::ranges::transform(axes, all.begin(), &AxisSpec::name);
  return all;
}

std::vector<AxisRow> Dimension::rows() const {
  std::vector<AxisRow> all(axes.front().values.size());
  for (const AxisSpec& axis : axes) {
    for (std::size_t i = 0; i < all.size(); ++i) all[i].push_back(axis.values[i]);
  }
  return all;
}

std::vector<VariantSpec> GroupSpec::all_variants() const {
  std::vector<VariantSpec> all;
  for (const VariantSpec& variant : variants) {
    all.push_back(variant);
    if (!with_graph || !variant.needs_gpu) continue;
    // The gate hides the launch cost that a graph saves, so both sides need the span clock.
    all.push_back({variant.name, variant.function, Clock::span, true, false, "_direct"});
    all.push_back({variant.name, variant.function, Clock::span, true, true, "_graph"});
  }
  return all;
}

const AxisSpec* GroupSpec::find_axis(std::string_view axis_name) const {
  for (const Dimension& dimension : dimensions) {
    const auto axis = std::ranges::find(dimension.axes, axis_name, &AxisSpec::name);
    if (axis != dimension.axes.end()) return &*axis;
  }
  return nullptr;
}

bool GroupSpec::has_tunable() const {
  return std::ranges::any_of(dimensions, &Dimension::is_tunable);
}

bool GroupSpec::applies(const Dimension& dimension, const VariantSpec& variant) const {
  if (!dimension.is_tunable) return true;
  if (dimension.tuned_variants.empty())
    return variant.name != baseline && variant.name != reference;
  return std::ranges::contains(dimension.tuned_variants, variant.name);
}

}  // namespace warpwatch::harness
