#include "cases/registry.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace warpwatch {
namespace harness {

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

}  // namespace

const Groups& registered_groups() {
  registry().was_read = true;
  return registry().groups;
}

std::vector<VariantSpec> GroupSpec::all_variants() const {
  std::vector<VariantSpec> all;
  for (const VariantSpec& variant : variants) {
    all.push_back(variant);
    if (!with_graph || !variant.needs_gpu) continue;
    // The gate hides the launch cost that a graph saves, so both sides need the span clock.
    all.push_back({variant.name + "_direct", variant.function, Clock::span, true, false});
    all.push_back({variant.name + "_graph", variant.function, Clock::span, true, true});
  }
  return all;
}

}  // namespace harness

Values powers_of_two(int first, int last, int step) {
  Values values;
  for (int power = std::max(first, 0); power <= std::min(last, 62); power += std::max(step, 1)) {
    values.push_back(std::int64_t{1} << power);
  }
  return values;
}

Group::Group(std::string name, std::string question, bool optimized)
    : spec_(&harness::registry().groups.emplace_back()) {
  spec_->name = std::move(name);
  spec_->question = std::move(question);
  spec_->optimized = optimized;
}

Group& Group::axis(std::string name, Values values, Limits limits) {
  for (const std::int64_t value : values) {
    limits = {std::min(limits.min, value), std::max(limits.max, value)};
  }
  spec_->axes.push_back({std::move(name), std::move(values), limits});
  return *this;
}

Group& Group::cap(std::string first, std::string second, std::int64_t product) {
  spec_->caps.push_back({std::move(first), std::move(second), product});
  return *this;
}

Group& Group::variant(std::string name, Function function, Clock clock) {
  spec_->variants.push_back({std::move(name), std::move(function), clock, true, false});
  return *this;
}

Group& Group::cpu_variant(std::string name, Function function) {
  spec_->variants.push_back({std::move(name), std::move(function), Clock::host, false, false});
  return *this;
}

Group& Group::with_graph() {
  spec_->with_graph = true;
  return *this;
}

}  // namespace warpwatch
