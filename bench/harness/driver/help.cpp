#include "driver/help.hpp"

#include <algorithm>

#include "cases/axes.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

constexpr const char* flags = R"( [FLAG]...

A case is named family/group/variant/axis:value/.../manual_time.

  --benchmark_filter=REGEX     run the cases that match; -REGEX runs the others
  --benchmark_list_tests       list the selected cases; needs no GPU
  --axis NAME=V,V              replace an axis's values, such as n=1000,2^20; repeatable
  --device N                   the GPU to use; 0 by default
  --benchmark_out=FILE         also write the results to FILE
  --benchmark_out_format=F     json (the default), csv or console
  --benchmark_format=F         standard output: console (the default), json or csv
  --benchmark_repetitions=N    N passes, each in a fresh process and each with its own row
  --passes N                   combine exactly N passes into each row; by default 3 to 9
  --in-process                 one quick pass in this process, for a debugger; its interval
                               leaves out the noise between processes, which is most of it
  --timeout SECONDS            fail a case that takes no sample for so long; 300 by default
  --benchmark_min_time=T       sample for a time (0.2s) or a count (100x), not until precise
  --benchmark_enable_random_interleaving
                               shuffle the cases of each pass
  --keep-samples               put every sample into the JSON
  --timeline FILE              record when traced copies and kernels ran, as Chrome trace JSON
  --profile                    time nothing: run each case once, warm, in an NVTX range
Google Benchmark's other flags work too. Those that start with --diff- are for `warpwatch diff`.

Clocks: device is how long the GPU works, span adds the time that the GPU waits for the host to
queue the work, and host is how long a call takes to return. The CPU column is the host's time to
queue the work. Where the axis cold is 1, L2 is flushed before each sample. Where the axis
sustained is 1, Time is taken after the body has heated the GPU.

Exit status: 0 all ran and verified, 1 a case or the output failed, 2 bad input, 3 no usable GPU.
)";

std::string variants_on(Clock clock, const GroupSpec& group) {
  std::vector<std::string> names;
  for (const VariantSpec& variant : group.all_variants()) {
    if (variant.clock == clock) names.push_back(variant.name);
  }
  if (names.empty()) return {};
  return formatted("  {} clock: {}\n", name_of(clock), join(names, " "));
}

std::string describe(const AxisSpec& axis) {
  std::vector<std::string> values(axis.values.size());
  std::ranges::transform(axis.values, values.begin(), axis_value_text);
  if (values.size() > 10) {
    values.erase(values.begin() + 3, values.end() - 1);
    values[2] = "...";
  }
  return formatted("  {}={}  ({} to {})\n", axis.name, join(values, ","),
                   axis_value_text(axis.limits.min), axis_value_text(axis.limits.max));
}

}  // namespace

std::string help_text(const std::string& program, const Groups& groups) {
  std::string text = "Usage: " + program + flags;
  for (const GroupSpec& group : groups) {
    text += formatted("\n{}: {}\n", group.name, group.question);
    for (const Clock clock : {Clock::device, Clock::span, Clock::host}) {
      text += variants_on(clock, group);
    }
    for (const AxisSpec& axis : group.axes) text += describe(axis);
    for (const CapSpec& cap : group.caps) {
      text += formatted("  by default {} x {} is at most {}\n", cap.first, cap.second,
                        axis_value_text(cap.product));
    }
  }
  return text;
}

}  // namespace warpwatch::harness
