#include <algorithm>
#include <map>
#include <utility>
#include <warpwatch/group.hpp>

#include "cases/registry.hpp"

namespace warpwatch {

using namespace harness;

namespace {

// Adds the types to the group's axis of types, and returns a function that calls the right one.
Group::Function dispatcher(GroupSpec& group, const std::string& variant,
                           const TypedFunction& typed) {
  const auto is_of_types = [](const Dimension& each) {
    return each.axes.size() == 1 && each.axes.front().name == type_axis;
  };
  auto dimension = std::ranges::find_if(group.dimensions, is_of_types);
  if (group.find_axis(type_axis) == nullptr) {
    // At the front, so that a tunable() which follows does not take it for the last axis.
    dimension = group.dimensions.insert(group.dimensions.begin(),
                                        {{AxisSpec{type_axis, {}, AxisKind::text}}});
  }
  if (dimension != group.dimensions.end()) {
    AxisSpec& axis = dimension->axes.front();
    for (const auto& [type, function] : typed.by_type) {
      if (!std::ranges::contains(axis.values, AxisValue(type))) axis.values.emplace_back(type);
    }
    axis.kind = AxisKind::text;
  }
  const std::map<std::string, Group::Function> functions(std::from_range, typed.by_type);
  if (functions.size() < typed.by_type.size()) {
    group.misuse = "gives the variant " + variant + " two types of one name";
  }
  group.rules.emplace_back([=](const Combination& at) {
    return at.variant() != variant || functions.contains(at.axis<std::string>(type_axis));
  });
  return [=](Case& c) { functions.at(c.axis<std::string>(type_axis))(c); };
}

}  // namespace

Group::Group(std::string name, std::string question, bool optimized) : spec_(&add_group()) {
  spec_->name = std::move(name);
  spec_->question = std::move(question);
  spec_->optimized = optimized;
}

Group& Group::axis(std::string name, AxisValues values) {
  spec_->dimensions.push_back({{make_axis(std::move(name), std::move(values.values))}});
  return *this;
}

Group& Group::axis(std::string name, AxisValues values, Limits limits) {
  spec_->dimensions.push_back({{make_axis(std::move(name), std::move(values.values), limits)}});
  return *this;
}

Group& Group::axis(std::string name, AxisValues values, AnyText) {
  axis(std::move(name), std::move(values));
  spec_->dimensions.back().axes.front().takes_any_text = true;
  return *this;
}

Group& Group::axes(const std::vector<std::string>& names, const std::vector<AxisValues>& rows) {
  const auto fits = [&](const AxisValues& row) { return row.values.size() == names.size(); };
  if (names.empty() || !std::ranges::all_of(rows, fits)) {
    spec_->misuse = "needs a value for each name in every row of axes()";
    return *this;
  }
  Dimension& dimension = spec_->dimensions.emplace_back();
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::vector<AxisValue> column;
    column.reserve(rows.size());
    for (const AxisValues& row : rows) column.push_back(row.values[i]);
    dimension.axes.push_back(make_axis(names[i], std::move(column)));
  }
  return *this;
}

Group& Group::tunable(std::vector<std::string> variants) {
  if (spec_->dimensions.empty()) {
    spec_->misuse = "calls tunable() before any axis";
    return *this;
  }
  spec_->dimensions.back().is_tunable = true;
  spec_->dimensions.back().tuned_variants = std::move(variants);
  return *this;
}

Group& Group::baseline(std::string variant) {
  spec_->baseline = std::move(variant);
  return *this;
}

Group& Group::reference(std::string variant) {
  spec_->reference = std::move(variant);
  return *this;
}

Group& Group::cap(std::string first, std::string second, std::int64_t product) {
  spec_->caps.push_back({std::move(first), std::move(second), product});
  return *this;
}

Group& Group::where(Rule rule) {
  spec_->rules.push_back(std::move(rule));
  return *this;
}

Group& Group::variant(std::string name, Function function, Clock clock) {
  spec_->variants.push_back({std::move(name), std::move(function), clock, true});
  return *this;
}

Group& Group::variant(const std::string& name, const TypedFunction& function, Clock clock) {
  return variant(name, dispatcher(*spec_, name, function), clock);
}

Group& Group::cpu_variant(std::string name, Function function) {
  spec_->variants.push_back({std::move(name), std::move(function), Clock::host, false});
  return *this;
}

Group& Group::cpu_variant(const std::string& name, const TypedFunction& function) {
  return cpu_variant(name, dispatcher(*spec_, name, function));
}

Group& Group::with_graph() {
  spec_->with_graph = true;
  return *this;
}

}  // namespace warpwatch
