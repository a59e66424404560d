// The result file. It is Google Benchmark's own JSON, with the lists and objects added that its
// context and counters cannot hold. A whole file is the head, the rows and the tail.
#pragma once

#include <span>
#include <string>

#include "cases/run_record.hpp"
#include "cases/selection.hpp"
#include "output/reported_row.hpp"

namespace warpwatch::harness {

constexpr int json_format = 2;

// `stock_head` is what Google Benchmark writes before its first row.
std::string json_head(const std::string& stock_head, const Selection& selection,
                      const RunRecord& record);

std::string json_rows(std::span<const ReportedRow> rows, bool follow_other_rows);

constexpr const char* json_tail = "\n  ]\n}\n";

}  // namespace warpwatch::harness
