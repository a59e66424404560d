// From the readings of a case's passes to the rows that report them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cases/pass.hpp"

namespace warpwatch::harness {

// The key under which a row's JSON holds its group, variant, axes, clock, marks and passes.
constexpr const char* case_data_key = "warpwatch";

// By the index of the run's pass that took each.
using Readings = std::map<int, Reading>;

// What a row rests on.
struct Evidence {
  Label label;
  std::map<int, double> pass_times_ns;
  std::map<int, std::vector<double>> samples_ns{};  // by pass, if they were kept
  std::string throttled_by{};                       // under sustained load
  std::optional<Math> math{};
  std::vector<KernelFacts> kernels{};
};

struct Row {
  double time_ns;
  double issue_ns;
  std::size_t samples;
  Evidence evidence;
  std::map<std::string, double> counters;
};

// One row from all passes. `readings` must not be empty.
Row combine(const Readings& readings);

// A row for each pass. Throws if they are on different clocks. `one_process` says that the passes
// have shared a process.
std::vector<Row> repetitions_of(const Readings& readings, bool one_process);

// For an aggregate: the marks and passes of all rows.
Evidence evidence_of_all(const std::vector<Row>& rows);

void require_free_counter_name(const std::string& name);

}  // namespace warpwatch::harness
