#pragma once

#include <string>

namespace warpwatch::harness {

enum class Format { console, json, csv };

// Where a run's results go. An empty name means no such file.
struct Destinations {
  Format standard_output_format = Format::console;
  Format results_format = Format::json;
  std::string results_file;
  std::string timeline_file;
};

}  // namespace warpwatch::harness
