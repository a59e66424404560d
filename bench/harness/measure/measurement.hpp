// The measuring core's entry point: warm up, check, sample, check.
//
//   Testbed testbed(0);
//   Measurement a(&testbed, {.body = first}, {});
//   Measurement b(&testbed, {.body = second}, {});
//   while (!a.has_enough() || !b.has_enough()) {
//     a.take_turn(1ms);
//     b.take_turn(1ms);
//   }
//   const double ratio = a.finish().time.centre / b.finish().time.centre;
//
// Every fault is an exception, after which the measurement is of no further use.
#pragma once

#include <optional>
#include <span>
#include <vector>
#include <warpwatch/graph.hpp>

#include "cuda/kernel_facts.hpp"
#include "measure/clock_choice.hpp"
#include "measure/sampler.hpp"
#include "measure/timing.hpp"

namespace warpwatch::harness {

struct Turn {
  // If this is not the clock of earlier turns, the body has fallen back from device to span, and
  // their samples no longer count.
  Clock clock;
  std::span<const double> samples_ns;  // valid until the next turn
};

class Measurement {
 public:
  // Warms up and runs the first check. `testbed` is null for work that needs no GPU.
  Measurement(Testbed* testbed, Workload workload, Settings settings);
  Measurement(const Measurement&) = delete;
  Measurement& operator=(const Measurement&) = delete;

  // Samples for about `duration` of wall time, and leaves the GPU idle. It gives at least one
  // sample, or none once there are enough. Time between turns does not count towards the budget.
  Turn take_turn(Nanoseconds duration);

  [[nodiscard]] bool has_enough() const { return has_enough_; }

  // Takes the samples that are still needed, and runs the last check.
  Timing finish();

  // Looks at what the body queues, under stream capture. With an obstacle, the device clock's time
  // is wrong: measure again, with that as the known obstacle. Capture can break a body that keeps
  // state, so call this last, and measure again only on a new set-up.
  [[nodiscard]] bool needs_capture() const { return choice_.needs_capture(); }
  Obstacle inspect_by_capture();

  // Empty until the body has been captured, by that inspection or for replay as a graph.
  [[nodiscard]] const std::vector<KernelFacts>& kernels() const { return kernels_; }

  // For a profiler or a timeline: resets, has `call` run the body untimed, and waits for the GPU.
  void run_once(const BodyCaller& call);

 private:
  // What has been gathered on one clock.
  struct Progress {
    Series series;
    std::vector<double> issue_ns{};
    Nanoseconds spent{};
    int calls_per_sample = 1;
    Nanoseconds event_pair{};  // on the device clock
    std::optional<GpuWatch> watch{};
    Summary summary{};  // of the whole series, once it has ended
  };

  void warm_up();
  void match_flush();
  void check(const char* when, const char* fix) const;
  void make_current() const;

  void start_series();
  [[nodiscard]] Nanoseconds find_event_pair() const;
  Turn extend_series(Nanoseconds duration);
  void end_series();
  void complete_series();  // and takes it again if the SM clock fell, unless it was taken in turns

  std::optional<Sample> take_sample();
  std::optional<Sample> take_device_sample();
  int choose_calls_per_sample();
  void rest_after(const Sample& sample);

  Timing measure_on_chosen_clock();
  Timing timing_of_series();
  std::optional<Sustained> sustain(const Timing& burst);

  Testbed* testbed_;
  Workload workload_;
  Settings settings_;
  cudaStream_t stream_;
  Sampler sampler_;
  ClockChoice choice_;
  std::optional<GraphExec> graph_;
  std::vector<KernelFacts> kernels_;
  bool watches_first_call_ = false;
  Sample first_call_{};
  Sampler::Flush flush_;
  std::optional<Progress> progress_;
  bool has_enough_ = false;
};

}  // namespace warpwatch::harness
