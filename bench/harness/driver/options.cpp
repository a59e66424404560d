#include "driver/options.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>

#include "cases/bad_input.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

constexpr int max_repetitions = 100'000;
constexpr int max_passes = 1000;
constexpr int max_sampling_seconds = 3600;
constexpr int max_timeout_seconds = 1'000'000;

constexpr const char* shuffle_flag = "benchmark_enable_random_interleaving";

// Google Benchmark would misread these, act on them too early, or exit 0 on a bad value.
constexpr std::array intercepted{"benchmark_list_tests",
                                 "benchmark_min_time",
                                 "benchmark_repetitions",
                                 "benchmark_format",
                                 "benchmark_out_format",
                                 "benchmark_out",
                                 shuffle_flag};

// These take their value after a space too.
constexpr std::array own_flags_with_value{"axis", "device", "timeline", "passes", "timeout"};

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

// "0.2s" or "0.2"
std::optional<Nanoseconds> parse_seconds(std::string_view text, double most) {
  if (text.ends_with('s')) text.remove_suffix(1);
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seconds);
  if (error != std::errc{} || end != text.end() || !(seconds > 0 && seconds <= most)) return {};
  return std::chrono::duration<double>(seconds);
}

Nanoseconds parse_timeout(std::string_view text) {
  if (const auto timeout = parse_seconds(text, max_timeout_seconds)) return *timeout;
  refuse("timeout", formatted("seconds, above 0 and up to {}", max_timeout_seconds), text);
}

// "lead:5" or "follow:5"
Turns parse_turns(std::string_view value) {
  const std::string_view role = value.substr(0, value.find(':'));
  if (role == value || (role != "lead" && role != "follow")) {
    refuse("diff-turns", "lead:SOCKET or follow:SOCKET", value);
  }
  return {parse_count("diff-turns", value.substr(role.size() + 1), 0, 1 << 20), role == "lead"};
}

bool apply_pass_flag(const std::string& flag, const std::string& value, Options& options) {
  if (flag == "passes") {
    options.passes = parse_count(flag, value, 1, max_passes);
  } else if (flag == "in-process") {
    options.in_process = parse_switch(flag, value);
  } else if (flag == "keep-samples") {
    options.keep_samples = parse_switch(flag, value);
  } else if (flag == "timeout") {
    options.timeout = parse_timeout(value);
  } else if (flag == "diff-turns") {
    options.turns = parse_turns(value);
  } else if (flag == "diff-list") {
    options.list_for_diff = true;
  } else if (flag == "diff-heartbeat") {
    options.heartbeat = true;
  } else if (flag == shuffle_flag) {
    options.shuffle = parse_switch(flag, value);
    return false;  // it is for plain cases too
  } else {
    return false;
  }
  return true;
}

void require_compatible(const Options& options) {
  const Destinations& files = options.destinations;
  if (options.profile && !(files.results_file.empty() && files.timeline_file.empty())) {
    throw BadInput("--profile times nothing, so it cannot write --benchmark_out or --timeline");
  }
  if (options.passes > 1 && options.repetitions > 1) {
    throw BadInput("each of --benchmark_repetitions is one pass, so leave out --passes");
  }
  if (options.passes > 1 && (options.in_process || options.profile)) {
    throw BadInput("--passes needs fresh processes, which --in-process and --profile rule out");
  }
  if (options.turns && !allows_turns(options)) {
    throw BadInput("a run in turns is one pass in a fresh process");
  }
}

// Returns false for a flag that Google Benchmark must read.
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
    return apply_pass_flag(flag, value, options);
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
    } else if (std::ranges::contains(own_flags_with_value, flag)) {
      ++i;
      if (i == arguments.size() || arguments[i].starts_with("--")) {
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

bool allows_turns(const Options& options) {
  return !(options.in_process || options.profile || options.passes > 1 || options.repetitions > 1);
}

SamplingRequest parse_min_time(std::string_view text) {
  if (text.ends_with('x')) {
    const auto count = parse_whole_number(text.substr(0, text.size() - 1));
    if (count && *count >= 1 && std::cmp_less_equal(*count, max_samples)) {
      return {{}, *count};
    }
  } else if (const auto time = parse_seconds(text, max_sampling_seconds)) {
    return {time, {}};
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
  require_compatible(options);
  return options;
}

}  // namespace warpwatch::harness
