#include "output/csv.hpp"

#include <iomanip>
#include <set>
#include <sstream>

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
std::string text_cell(const std::string& text) {
  std::ostringstream cell;
  cell << std::quoted(text.find_first_of("=+-@") == 0 ? '\'' + text : text, '"', '"');
  return cell.str();
}

std::string line_of(const ReportedRow& row, const std::set<std::string>& counters) {
  const std::string times = !row.error && row.iterations > 0
                                ? formatted("{},{:.12g},{:.12g},{}", row.iterations, row.real_time,
                                            row.cpu_time, row.time_unit)
                                : ",,,";
  std::string line = formatted("{},{},{},{}", text_cell(row.name), times, text_cell(row.label_text),
                               row.error ? "true," + text_cell(*row.error) : ",");
  for (const std::string& name : counters) {
    line += row.counters.contains(name) ? formatted(",{:.12g}", row.counters.at(name)) : ",";
  }
  return line + '\n';
}

}  // namespace

std::string to_csv(const std::vector<ReportedRow>& rows) {
  std::set<std::string> counters;
  for (const ReportedRow& row : rows) {
    for (const auto& [name, value] : row.counters) counters.insert(name);
  }
  std::string text =
      "name,iterations,real_time,cpu_time,time_unit,label,error_occurred,error_message";
  for (const std::string& name : counters) text += ',' + text_cell(name);
  text += '\n';
  for (const ReportedRow& row : rows) text += line_of(row, counters);
  return text;
}

}  // namespace warpwatch::harness
