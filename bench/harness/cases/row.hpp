// What one pass of a case reports.
#pragma once

#include <map>
#include <set>
#include <string>

#include "cases/case_state.hpp"

namespace warpwatch::harness {

// The key under which a row's JSON holds its group, variant, axes, clock and marks.
constexpr const char* case_data_key = "warpwatch";

struct Label {
  Clock clock = Clock::host;
  std::set<Mark> marks;

  // "span, noisy, not device: CAUSE"
  [[nodiscard]] std::string text() const;
};

struct Row {
  double time_ns;
  double issue_ns;
  std::size_t samples;
  Label label;
  std::map<std::string, double> counters;
};

// `state` must hold a timing.
Row row_of(const CaseState& state);

void require_free_counter_name(const std::string& name);

}  // namespace warpwatch::harness
