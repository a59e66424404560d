// The groups that the program has registered.
#pragma once

#include <deque>
#include <string>
#include <vector>
#include <warpwatch/group.hpp>

namespace warpwatch::harness {

struct AxisSpec {
  std::string name;
  Values values;
  Limits limits;
};

struct CapSpec {
  std::string first;
  std::string second;
  std::int64_t product;
};

struct VariantSpec {
  std::string name;
  Group::Function function;
  Clock clock = Clock::device;
  bool needs_gpu = true;
  bool replays_graph = false;
};

struct GroupSpec {
  std::string name;
  std::string question;
  bool optimized = true;
  bool with_graph = false;
  std::vector<AxisSpec> axes;
  std::vector<CapSpec> caps;
  std::vector<VariantSpec> variants;

  // With those that with_graph() adds.
  [[nodiscard]] std::vector<VariantSpec> all_variants() const;
};

using Groups = std::deque<GroupSpec>;

const Groups& registered_groups();

}  // namespace warpwatch::harness
