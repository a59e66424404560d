#include "output/outputs.hpp"

#include <iostream>

#include "cases/bad_input.hpp"
#include "output/chrome_trace.hpp"
#include "output/csv.hpp"
#include "output/json.hpp"
#include "output/messages.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

void leave_beside(const OutputFile& file, const std::string& content) {
  OutputFile(file.partial_name()).replace(content);
  notice(formatted("the run is not complete, so {} is left as it was; what finished is in {}",
                   file.path().string(), file.partial_name()));
}

}  // namespace

Outputs::Outputs(Destinations destinations, const Selection& selection, const RunRecord& record,
                 bool has_aggregates)
    : destinations_(std::move(destinations)),
      selection_(selection),
      record_(record),
      has_aggregates_(has_aggregates),
      console_(selection, has_aggregates) {
  if (!destinations_.results_file.empty()) results_.emplace(destinations_.results_file);
  if (!destinations_.timeline_file.empty()) timeline_.emplace(destinations_.timeline_file);
  if (results_ && timeline_ &&
      weakly_canonical(absolute(results_->path())) ==
          weakly_canonical(absolute(timeline_->path()))) {
    throw BadInput("--timeline and --benchmark_out name the same file");
  }
}

void Outputs::begin(const StockHeads& heads) {
  if (destinations_.standard_output_format == Format::console) {
    std::cerr << heads.console << gpu_line(record_.machine);
  }
  if (results_ && !results_->is_stream()) {
    journal_.emplace(results_->partial_name(), json_head(heads.json, selection_, record_),
                     json_tail);
  }
}

void Outputs::show(const std::vector<ReportedRow>& rows) {
  clear_progress();
  if (destinations_.standard_output_format == Format::console) {
    std::cout << console_.lines(rows) << std::flush;
  } else {
    shown_.append_range(rows);
  }
}

void Outputs::save(const std::vector<ReportedRow>& rows) {
  for (const ReportedRow& row : rows) plain_case_failed_ |= row.error.has_value();
  if (!results_) return;
  if (journal_) journal_->append(json_rows(rows, !saved_.empty()));
  saved_.append_range(rows);
}

std::string Outputs::last_words() const {
  if (results_ && !results_->is_stream()) {
    return "the run ended early; the finished cases are in " + one_line(results_->partial_name());
  }
  return "the run ended early and saved nothing; --benchmark_out=FILE keeps finished cases";
}

std::string Outputs::render(Format format, const StockHeads& heads,
                            const std::vector<ReportedRow>& rows) const {
  if (format == Format::json) {
    return json_head(heads.json, selection_, record_) + json_rows(rows, false) + json_tail;
  }
  if (format == Format::csv) return to_csv(rows);
  return heads.console + gpu_line(record_.machine) +
         ConsoleTable(selection_, has_aggregates_).lines(rows);
}

void Outputs::write_results(const StockHeads& heads, bool complete) {
  if (!results_) return;
  const bool has_journal = journal_.has_value();
  journal_.reset();
  if (!complete && results_->holds_data()) {
    leave_beside(*results_, render(Format::json, heads, saved_));
    return;
  }
  results_->replace(render(destinations_.results_format, heads, saved_));
  if (has_journal) std::filesystem::remove(results_->partial_name());
}

void Outputs::write_timeline(bool complete) {
  if (!timeline_) return;
  if (record_.timelines.empty()) {
    const std::string message =
        destinations_.timeline_file + " is not written: no case that ran is traced";
    if (complete) throw std::runtime_error(message + "; select one that calls Case::trace()");
    notice(message);
  } else if (!complete && timeline_->holds_data()) {
    leave_beside(*timeline_, chrome_trace(record_.timelines));
  } else {
    timeline_->replace(chrome_trace(record_.timelines));
  }
}

void Outputs::write_standard_output(const StockHeads& heads) {
  const Format format = destinations_.standard_output_format;
  if (format != Format::console) std::cout << render(format, heads, shown_);
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
}

bool Outputs::finish(const StockHeads& heads, bool complete) {
  bool written = true;
  const auto attempt = [&](const auto& write) {
    try {
      write();
    } catch (const std::exception& error) {
      notice(error.what());
      written = false;
    }
  };
  const bool has_journal = journal_.has_value();
  attempt([&] { write_results(heads, complete); });
  if (!written && has_journal) notice("the rows that fitted are in " + results_->partial_name());
  attempt([&] { write_timeline(complete); });
  attempt([&] { write_standard_output(heads); });
  return written;
}

}  // namespace warpwatch::harness
