// Registration. A group is one question: its variants run at every combination of its axes.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>
#include <warpwatch/axis.hpp>
#include <warpwatch/case.hpp>
#include <warpwatch/types.hpp>

#if defined(__OPTIMIZE__) && !defined(__CUDACC_DEBUG__)
#define WARPWATCH_DETAIL_OPTIMIZED true
#else
#define WARPWATCH_DETAIL_OPTIMIZED false
#endif

namespace warpwatch {

namespace harness {
struct GroupSpec;
}

class Group {
 public:
  using Function = std::function<void(Case&)>;
  using Rule = std::function<bool(const Combination&)>;

  // Registers the group, at any time before run(). The last argument is best left alone: its
  // default notes whether the caller's file is compiled with optimisation.
  Group(std::string name, std::string question, bool optimized = WARPWATCH_DETAIL_OPTIMIZED);

  Group& axis(std::string name, AxisValues values);
  Group& axis(std::string name, AxisValues values, Limits limits);
  Group& axis(std::string name, AxisValues values, AnyText);

  // Axes that vary together, with a row of values for each step:
  // axes({"m", "n"}, {{1, 4096}, {128, 128}})
  Group& axes(const std::vector<std::string>& names, const std::vector<AxisValues>& rows);

  // Makes the last axis() or axes() a setting, whose quickest value is sought for each combination
  // of the other axes. It belongs to `variants`, by default to all but the baseline and the
  // reference.
  Group& tunable(std::vector<std::string> variants = {});

  // The variant that the quickest one is compared with.
  Group& baseline(std::string variant);

  // The variant whose output() every other must match, at the same shape and type.
  Group& reference(std::string variant);

  // These add the axis `cold`. Where it is 1, L2 is flushed before each sample.
  Group& cold() { return axis("cold", {1}, {0, 1}); }
  Group& warm_and_cold() { return axis("cold", {0, 1}, {0, 1}); }

  // These add the axis `sustained`. Where it is 1, Time is taken after the body has heated the GPU,
  // which takes a second for each pass. With none of them, Time is the burst figure, and a heavy
  // body gets the sustained one as counters.
  Group& burst() { return axis("sustained", {0}, {0, 1}); }
  Group& sustained() { return axis("sustained", {1}, {0, 1}); }
  Group& burst_and_sustained() { return axis("sustained", {0, 1}, {0, 1}); }

  // Leaves out the default combinations in which the two axes multiply to more than `product`.
  Group& cap(std::string first, std::string second, std::int64_t product);

  // Keeps only the combinations for which `rule` is true. A rule that reads a tunable does not
  // apply to the variants that lack it.
  Group& where(Rule rule);

  // A TypedFunction adds its types to the axis `type`, and runs at those alone.
  Group& variant(std::string name, Function function, Clock clock = Clock::device);
  Group& variant(const std::string& name, const TypedFunction& function,
                 Clock clock = Clock::device);

  // Runs on the host clock, and with no GPU. Its body gets a null stream.
  Group& cpu_variant(std::string name, Function function);
  Group& cpu_variant(const std::string& name, const TypedFunction& function);

  // Times each GPU variant twice more on the span clock: NAME_direct as it is, and NAME_graph
  // captured once and replayed.
  Group& with_graph();

 private:
  harness::GroupSpec* spec_;
};

}  // namespace warpwatch

#define WARPWATCH_DETAIL_JOIN(a, b) a##b
#define WARPWATCH_DETAIL_NAME(count) WARPWATCH_DETAIL_JOIN(warpwatch_group_, count)

// Registers a group from outside any function:
// WARPWATCH("family/group", "what it asks").axis("n", {1024}).variant("name", function);
#define WARPWATCH(name, question)                                                       \
  [[maybe_unused]] static const ::warpwatch::Group WARPWATCH_DETAIL_NAME(__COUNTER__) = \
      ::warpwatch::Group(name, question)
