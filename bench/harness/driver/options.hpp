// The command line, and the BENCHMARK_* variables that stand in for it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cases/axes.hpp"
#include "measure/stopping_rule.hpp"
#include "output/destinations.hpp"

namespace warpwatch::harness {

struct Options {
  bool help = false;
  bool list = false;
  bool profile = false;
  int device = 0;
  AxisOverrides axes;
  SamplingRequest sampling;
  int repetitions = 1;
  Destinations destinations;
  std::vector<std::string> forwarded;  // left for Google Benchmark to read
};

using Environment = std::function<const char*(const char*)>;

Options parse_options(const std::vector<std::string>& arguments, const Environment& environment);

SamplingRequest parse_min_time(std::string_view text);

}  // namespace warpwatch::harness
