// Out of Google Benchmark: its rows and its context, as the output room takes them.
#include <cmath>
#include <functional>
#include <optional>
#include <sstream>

#include "driver/google_benchmark/adapter.hpp"
#include "driver/google_benchmark/internals.hpp"
#include "text/classic_locale.hpp"
#include "text/text.hpp"

namespace warpwatch::harness::google_benchmark {
namespace {

// The message of a plain case's SkipWithError, or null.
template <class Stock>
std::string* error_of(Stock& row) {
  if constexpr (is_1_8_or_later<Stock>) {
    return row.skipped == decltype(row.skipped)::SkippedWithError ? &row.skip_message : nullptr;
  } else {
    return row.error_occurred ? &row.error_message : nullptr;
  }
}

bool is_aggregate(const StockRow& row) { return row.run_type == StockRow::RT_Aggregate; }

bool is_fraction(const StockRow& row) {
  return is_aggregate(row) && row.aggregate_unit == benchmark::kPercentage;
}

bool has_result(const StockRow& row, const CaseHistory& history) {
  if (history.cut_short && is_aggregate(row)) return false;
  return row.counters.contains(samples_counter);
}

// Replaces the fixture's claimed batch by the true number of samples, and puts the issue time in
// the CPU column. Returns what the row rests on.
Evidence fill_columns(StockRow& row, const CaseHistory& history) {
  const auto take = [&](const char* name) { return row.counters.extract(name).mapped().value; };
  const double samples = take(samples_counter);
  const double issue = take(issue_counter);
  const double index = take(row_counter);
  const double time_ns = row.GetAdjustedRealTime();
  if (!is_aggregate(row)) row.iterations = std::llround(samples);
  if (is_fraction(row)) {
    row.cpu_accumulated_time = issue;
  } else {
    const double to_total_seconds = 1e-9 * static_cast<double>(row.iterations);
    row.real_accumulated_time = time_ns * to_total_seconds;
    row.cpu_accumulated_time = issue * to_total_seconds;
  }
  Evidence evidence = is_aggregate(row) ? evidence_of_all(history.rows)
                                        : history.rows.at(std::llround(index)).evidence;
  row.report_label = evidence.label.text();
  return evidence;
}

// The library would write NaN and control characters as they are, which is not JSON.
void make_strict(StockRow& row) {
  std::erase_if(row.counters, [](const auto& entry) { return !std::isfinite(entry.second.value); });
  row.report_label = one_line(row.report_label);
  if (std::string* message = error_of(row)) *message = one_line(*message);
  for (double* time : {&row.real_accumulated_time, &row.cpu_accumulated_time}) {
    if (is_fraction(row) && !std::isfinite(*time)) *time = 0;
  }
}

// What `reporter` writes, to either of its streams, while `report` runs.
std::string text_of(benchmark::BenchmarkReporter& reporter, const std::function<void()>& report) {
  const ClassicLocale classic;
  std::ostream& out = reporter.GetOutputStream();
  std::ostream& error = reporter.GetErrorStream();
  std::ostringstream text;
  reporter.SetOutputStream(&text);
  reporter.SetErrorStream(&text);
  report();
  reporter.SetOutputStream(&out);
  reporter.SetErrorStream(&error);
  return text.str();
}

class Reporter : public benchmark::BenchmarkReporter {
 public:
  using Receiver = std::function<void(const std::vector<ReportedRow>&)>;

  // `console` formats the rows of plain cases.
  Reporter(const RunRecord& record, BenchmarkReporter& console, Receiver receive)
      : record_(record), console_(console), receive_(std::move(receive)) {}

  // Called when the library has named its cases, and has run none yet.
  std::function<void()> before_cases = [] {};

  bool ReportContext(const Context& context) override {
    text_of(console_, [&] { console_.ReportContext(context); });  // tells it the width of names
    before_cases();
    return true;
  }

  void ReportRuns(const std::vector<StockRow>& stock_rows) override {
    std::vector<ReportedRow> rows;
    for (const StockRow& stock : stock_rows) {
      const auto found = record_.histories.find(stock.run_name.str());
      const CaseHistory* history = found == record_.histories.end() ? nullptr : &found->second;
      if (history == nullptr || has_result(stock, *history))
        rows.push_back(convert(stock, history));
    }
    receive_(rows);
  }

 private:
  ReportedRow convert(StockRow stock, const CaseHistory* history) {
    ReportedRow row;
    if (history != nullptr) {
      row.spec = history->spec;
      row.evidence = fill_columns(stock, *history);
    }
    make_strict(stock);
    row.name = stock.benchmark_name();
    if (is_aggregate(stock)) row.aggregate = stock.aggregate_name;
    row.iterations = stock.iterations;
    row.real_time = is_fraction(stock) ? stock.real_accumulated_time : stock.GetAdjustedRealTime();
    row.cpu_time = is_fraction(stock) ? stock.cpu_accumulated_time : stock.GetAdjustedCPUTime();
    if (!is_fraction(stock)) row.time_unit = benchmark::GetTimeUnitString(stock.time_unit);
    row.label_text = stock.report_label;
    if (const std::string* error = error_of(stock)) row.error = *error;
    row.counters.insert_range(stock.counters);

    benchmark::JSONReporter json;
    row.stock_json = text_of(json, [&] { json.ReportRuns({stock}); });
    if (history == nullptr) {
      row.stock_console = text_of(console_, [&] { console_.ReportRuns({stock}); });
    }
    return row;
  }

  const RunRecord& record_;
  BenchmarkReporter& console_;
  Receiver receive_;
};

}  // namespace

void run_selected(const RunRecord& record, Outputs& outputs) {
  // A raw pointer or a unique_ptr, by version. It follows the flags for colour and counters.
  const auto& terminal = benchmark::CreateDefaultDisplayReporter();
  benchmark::ConsoleReporter colourless(benchmark::ConsoleReporter::OO_None);
  Reporter display(record, *terminal, [&](const auto& rows) { outputs.show(rows); });
  Reporter file(record, colourless, [&](const auto& rows) { outputs.save(rows); });
  // A name can hold a fraction, such as min_time:0.100.
  std::optional<ClassicLocale> while_naming(std::in_place);
  display.before_cases = [&] { while_naming.reset(); };
  run_matching(filter_in_force(), display, &file);
}

Context context() {
  const auto* entries = benchmark::internal::GetGlobalContext();
  return entries != nullptr ? *entries : Context{};
}

void add_context(const Context& entries) {
  for (const auto& [key, value] : entries) {
    benchmark::AddCustomContext(one_line(key), one_line(value));
  }
}

StockHeads stock_heads() {
  const ClassicLocale classic;
  const benchmark::BenchmarkReporter::Context machine;
  benchmark::JSONReporter json;
  std::ostringstream console;
  benchmark::BenchmarkReporter::PrintBasicContext(&console, machine);
  return {text_of(json, [&] { json.ReportContext(machine); }), console.str()};
}

}  // namespace warpwatch::harness::google_benchmark
