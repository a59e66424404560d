// What the adapter's two source files share.
#pragma once

#include <benchmark/benchmark.h>

#include <string>

namespace warpwatch::harness::google_benchmark {

using StockRow = benchmark::BenchmarkReporter::Run;

// 1.8 renamed the fields of an error, and gave --benchmark_min_time its suffixes.
template <class Stock>
constexpr bool is_1_8_or_later = requires(Stock row) { row.skipped; };

// A fixture cannot set these, so they travel to the reporter as counters. No counter of a user's
// can have a tab in its name.
constexpr const char* samples_counter = "\tsamples";
constexpr const char* issue_counter = "\tissue_ns";
constexpr const char* row_counter = "\trow";  // an index into CaseHistory::rows

// "." selects every case.
inline std::string filter_in_force() {
  const std::string filter = benchmark::GetBenchmarkFilter();
  return filter.empty() || filter == "all" ? "." : filter;
}

// Runs the cases that match, or lists them under --benchmark_list_tests. Returns their number.
inline std::size_t run_matching(const std::string& filter, benchmark::BenchmarkReporter& display,
                                benchmark::BenchmarkReporter* file = nullptr) {
  // For exactly ".", the library regrows its list for each case, which takes quadratic time.
  return benchmark::RunSpecifiedBenchmarks(&display, file, filter == "." ? "^." : filter);
}

}  // namespace warpwatch::harness::google_benchmark
