// The table for people: our rows with the few columns that fit a terminal, plain rows as usual.
#pragma once

#include <string>
#include <vector>

#include "cases/selection.hpp"
#include "output/reported_row.hpp"

namespace warpwatch::harness {

// The line that names the GPU. Empty if none is used.
std::string gpu_line(const std::optional<Machine>& machine);

class ConsoleTable {
 public:
  ConsoleTable(const Selection& selection, bool has_aggregates);

  // The lines for the next rows, with a header where one is due.
  std::string lines(const std::vector<ReportedRow>& rows);

 private:
  std::size_t name_width_ = 10;
  bool needs_header_ = true;
};

}  // namespace warpwatch::harness
