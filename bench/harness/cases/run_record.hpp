// What has become of a run so far. The driver fills it in, and the outputs are made from it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/axes.hpp"
#include "cases/row.hpp"

namespace warpwatch::harness {

struct CaseHistory {
  const CaseSpec* spec = nullptr;

  // At most one of these is set, and then the case has no row.
  std::string failure;
  std::string unsupported;
  std::string no_turns;  // why it could not take turns with another program; it may run alone

  bool cut_short = false;  // the run stopped before its last pass
  std::vector<Row> rows;   // one for each repetition, once the case is finished
};

struct PassRecord {
  Nanoseconds start{};  // since the run's
  Nanoseconds end{};
  std::map<std::string, std::vector<double>> probes_ns{};
};

struct RunRecord {
  std::optional<Machine> machine;  // as the first process found it
  std::string why_no_gpu;
  std::string why_stopped;
  std::string sampling;               // the rule in force, in words
  std::optional<std::uint64_t> pair;  // shared with the run that this one takes turns with

  // By row name. Plain Google Benchmark cases have none.
  std::map<std::string, CaseHistory> histories;
  std::vector<PassRecord> passes;
  std::vector<Timeline> timelines;
};

}  // namespace warpwatch::harness
