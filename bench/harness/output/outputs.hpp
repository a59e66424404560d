// Sends rows to standard output, the result file and the timeline file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cases/run_record.hpp"
#include "output/console.hpp"
#include "output/destinations.hpp"
#include "output/output_file.hpp"

namespace warpwatch::harness {

// What Google Benchmark's own reporters write before the first row: the context as it stands.
struct StockHeads {
  std::string json;
  std::string console;
};

class Outputs {
 public:
  // Throws if a file cannot be written. `selection` and `record` must outlive it.
  Outputs(Destinations destinations, const Selection& selection, const RunRecord& record,
          bool has_aggregates);

  void begin(const StockHeads& heads);

  // Two calls, because Google Benchmark can show only the aggregates while it saves every row.
  void show(const std::vector<ReportedRow>& rows);
  void save(const std::vector<ReportedRow>& rows);

  // Tries every output, and returns whether all were written. JSON and CSV are written only now,
  // because the failures in the context, and the columns, are not known earlier.
  bool finish(const StockHeads& heads, bool complete);

  // Tells the user where the rows are if the process dies now.
  [[nodiscard]] std::string last_words() const;

  [[nodiscard]] bool plain_case_failed() const { return plain_case_failed_; }

 private:
  [[nodiscard]] std::string render(Format format, const StockHeads& heads,
                                   const std::vector<ReportedRow>& rows) const;
  void write_results(const StockHeads& heads, bool complete);
  void write_timeline(bool complete);
  void write_standard_output(const StockHeads& heads);

  Destinations destinations_;
  const Selection& selection_;
  const RunRecord& record_;
  bool has_aggregates_;
  ConsoleTable console_;
  std::vector<ReportedRow> shown_;  // unless the console has printed them
  std::vector<ReportedRow> saved_;
  std::optional<OutputFile> results_;
  std::optional<OutputFile> timeline_;
  std::optional<Journal> journal_;
  bool plain_case_failed_ = false;
};

}  // namespace warpwatch::harness
