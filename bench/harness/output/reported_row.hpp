#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "cases/axes.hpp"
#include "cases/row.hpp"

namespace warpwatch::harness {

// A row as Google Benchmark reports it: one repetition or one aggregate, of one of our cases or of
// a plain one. "Stock" text is what Google Benchmark's own reporters make of it.
struct ReportedRow {
  std::string name;
  std::string aggregate;  // such as "median"; empty for a repetition
  std::int64_t iterations = 0;
  double real_time = 0;
  double cpu_time = 0;
  std::string time_unit;  // empty if the times are fractions, as in a `cv` row
  std::string label_text;
  std::optional<std::string> error;  // of a plain case
  std::map<std::string, double> counters;

  const CaseSpec* spec = nullptr;  // null for a plain case, which has no `evidence` either
  Evidence evidence;

  std::string stock_json;
  std::string stock_console;  // only for a plain case
};

}  // namespace warpwatch::harness
