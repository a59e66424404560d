// The groups that the program has registered.
#pragma once

#include <deque>
#include <string>
#include <vector>
#include <warpwatch/group.hpp>

#include "cases/axis_values.hpp"

namespace warpwatch::harness {

constexpr const char* type_axis = "type";

// A value for each axis of a dimension.
using AxisRow = std::vector<AxisValue>;

// One axis, or several that vary together. A group runs at every combination of its dimensions.
struct Dimension {
  std::vector<AxisSpec> axes;  // with equally many values
  bool is_tunable = false;
  std::vector<std::string> tuned_variants{};  // if empty, all but the baseline and the reference

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::vector<AxisRow> rows() const;
};

struct CapSpec {
  std::string first;
  std::string second;
  std::int64_t product;
};

struct VariantSpec {
  std::string name;  // as registered
  Group::Function function;
  Clock clock = Clock::device;
  bool needs_gpu = true;
  bool replays_graph = false;
  std::string ending{};  // which with_graph() adds

  [[nodiscard]] std::string full_name() const { return name + ending; }
};

struct GroupSpec {
  std::string name;
  std::string question;
  bool optimized = true;
  bool with_graph = false;
  std::vector<Dimension> dimensions;
  std::vector<CapSpec> caps;
  std::vector<Group::Rule> rules;
  std::vector<VariantSpec> variants;
  std::string baseline;
  std::string reference;

  // Groups register before main(), where nothing can throw, so a wrong call is noted here.
  std::string misuse;

  // With those that with_graph() adds.
  [[nodiscard]] std::vector<VariantSpec> all_variants() const;

  [[nodiscard]] const AxisSpec* find_axis(std::string_view axis_name) const;
  [[nodiscard]] bool has_tunable() const;

  // False for a tunable that is not this variant's.
  [[nodiscard]] bool applies(const Dimension& dimension, const VariantSpec& variant) const;
};

using Groups = std::deque<GroupSpec>;

GroupSpec& add_group();
const Groups& registered_groups();

// Throws BadInput for the first group that cannot be run as it was registered.
void require_well_formed(const Groups& groups);

}  // namespace warpwatch::harness
