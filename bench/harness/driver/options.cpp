#include "driver/options.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "cases/bad_input.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

constexpr int max_repetitions = 100'000;
constexpr int max_sampling_seconds = 3600;

// Google Benchmark would misread these, act on them too early, or exit 0 on a bad value.
constexpr std::array intercepted{"benchmark_list_tests",  "benchmark_min_time",
                                 "benchmark_repetitions", "benchmark_format",
                                 "benchmark_out_format",  "benchmark_out"};

std::string upper_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

[[noreturn]] void refuse(std::string_view flag, std::string_view wanted, std::string_view value) {
  throw BadInput(formatted("--{} takes {}, not {}", flag, wanted, in_quotes(value)));
}

Format parse_format(std::string_view flag, std::string_view value) {
  if (value == "console") return Format::console;
  if (value == "json") return Format::json;
  if (value != "csv") refuse(flag, "console, json or csv", value);
  return Format::csv;
}

bool parse_switch(std::string_view flag, const std::string& value) {
  const std::string word = upper_case(value);
  for (const char* yes : {"", "TRUE", "T", "YES", "Y", "ON", "1"}) {
    if (word == yes) return true;
  }
  for (const char* no : {"FALSE", "F", "NO", "N", "OFF", "0"}) {
    if (word == no) return false;
  }
  refuse(flag, "true or false", value);
}

int parse_count(std::string_view flag, std::string_view value, int min, int max) {
  const auto count = parse_whole_number(value);
  if (!count || *count < min || *count > max) {
    refuse(flag, formatted("a number from {} to {}", min, max), value);
  }
  return static_cast<int>(*count);
}

// Returns false for a flag that is not ours to read.
bool apply(const std::string& flag, const std::string& value, Options& options) {
  if (flag == "axis") {
    parse_axis(value, options.axes);
  } else if (flag == "device") {
    options.device = parse_count(flag, value, 0, 1023);
  } else if (flag == "timeline") {
    if (value.empty()) refuse(flag, "a file name", value);
    options.destinations.timeline_file = value;
  } else if (flag == "profile") {
    options.profile = parse_switch(flag, value);
  } else if (flag == "help") {
    options.help = true;
  } else if (flag == "benchmark_list_tests") {
    options.list = parse_switch(flag, value);
  } else if (flag == "benchmark_min_time") {
    options.sampling = parse_min_time(value);
  } else if (flag == "benchmark_repetitions") {
    options.repetitions = parse_count(flag, value, 1, max_repetitions);
  } else if (flag == "benchmark_format") {
    options.destinations.standard_output_format = parse_format(flag, value);
  } else if (flag == "benchmark_out_format") {
    options.destinations.results_format = parse_format(flag, value);
  } else if (flag == "benchmark_out") {
    options.destinations.results_file = value;
  } else {
    return false;
  }
  return true;
}

void apply_arguments(const std::vector<std::string>& arguments, Options& options) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string argument = arguments[i] == "-h" ? "--help" : arguments[i];
    if (!argument.starts_with("--")) {
      throw BadInput(formatted(
          "unexpected argument {}; flags are written --benchmark_filter=REGEX; see --help",
          in_quotes(argument)));
    }
    const std::size_t equals = argument.find('=');
    const std::string flag = argument.substr(2, equals - 2);
    std::string value;
    if (equals != std::string::npos) {
      value = argument.substr(equals + 1);
    } else if (flag == "axis" || flag == "device" || flag == "timeline") {
      if (++i == arguments.size() || arguments[i].starts_with("--")) {
        throw BadInput(argument + " needs a value; see --help");
      }
      value = arguments[i];
    } else if (flag == "benchmark_out") {
      throw BadInput("write --benchmark_out=FILE, with the '='");
    }
    if (!apply(flag, value, options)) options.forwarded.push_back(argument);
    if (flag == "benchmark_dry_run" && parse_switch(flag, value)) options.sampling = {{}, 1};
  }
}

}  // namespace

SamplingRequest parse_min_time(std::string_view text) {
  if (text.ends_with('x')) {
    const auto count = parse_whole_number(text.substr(0, text.size() - 1));
    if (count && *count >= 1 && *count <= static_cast<std::int64_t>(max_samples)) {
      return {{}, *count};
    }
  } else {
    const std::string_view number = text.ends_with('s') ? text.substr(0, text.size() - 1) : text;
    double seconds = 0;
    const auto [end, error] = std::from_chars(number.begin(), number.end(), seconds);
    if (error == std::errc{} && end == number.end() && seconds > 0 &&
        seconds <= max_sampling_seconds) {
      return {std::chrono::duration<double>(seconds), {}};
    }
  }
  refuse("benchmark_min_time",
         formatted("seconds (0.2s, above 0 and up to {}) or a sample count (100x, from 1 to {})",
                   max_sampling_seconds, max_samples),
         text);
}

Options parse_options(const std::vector<std::string>& arguments, const Environment& environment) {
  Options options;
  for (const std::string flag : intercepted) {
    const std::string variable = upper_case(flag);
    const char* value = environment(variable.c_str());
    if (value == nullptr || *value == '\0') continue;
    try {
      apply(flag, value, options);
    } catch (const BadInput& error) {
      throw BadInput(formatted("the variable {}: {}", variable, error.what()));
    }
  }
  apply_arguments(arguments, options);
  if (options.profile &&
      !(options.destinations.results_file.empty() && options.destinations.timeline_file.empty())) {
    throw BadInput("--profile times nothing, so it cannot write --benchmark_out or --timeline");
  }
  return options;
}

}  // namespace warpwatch::harness
