// What one pass of one case is asked for, and what comes of it. It is all plain data, so that it
// can travel between processes.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cases/tracer.hpp"
#include "cuda/kernel_facts.hpp"
#include "measure/probes.hpp"
#include "measure/stopping_rule.hpp"
#include "measure/timing.hpp"

namespace warpwatch::harness {

// The GPU, as the process that measures on it has found it.
struct Machine {
  Gpu gpu;
  Calibration calibration;
  CudaVersions cuda;
};

struct PassRequest {
  SamplingRequest sampling;
  int passes_in_result = 1;  // at least
  bool profile = false;
  bool record_timeline = false;
  bool keep_samples = false;
  std::optional<Obstacle> known_obstacle{};  // from an earlier outcome
};

struct Label {
  Clock clock = Clock::host;
  std::set<Mark> marks;

  // "span, noisy, not device: CAUSE"
  [[nodiscard]] std::string text() const;
};

struct Rate {
  double count;
  double peak_per_second;
  bool peak_is_assumed = false;  // and not given by the user
};

// Which of the GPU's limits would allow the fewest calls per second.
enum class Bound { unknown, memory, math };

// The arithmetic of a GPU case that has declared its FLOPs.
struct Math {
  std::string type;
  double peak_per_second = 0;  // if it is known
  Bound bound = Bound::unknown;
};

struct Reading {
  Summary time;
  double issue_ns = 0;
  int calls_per_sample = 1;
  std::optional<double> lowest_megahertz{};
  Label label{};
  std::map<std::string, double> counters{};
  std::map<std::string, Rate> rates{};  // "bytes", "items" and "flops"
  std::optional<Sustained> sustained{};
  std::vector<double> samples_ns{};  // if they were asked for
  std::optional<Math> math{};
};

enum class Ending {
  ran,
  needs_new_set_up,  // the inspection has found an obstacle, or has broken the body
  unsupported,
  wrong_answer,
  out_of_memory,
  timed_out,
  failed,  // in any other way
};

struct Outcome {
  Ending ending = Ending::ran;
  std::string message{};       // unless it ran
  std::string sticky_error{};  // a CUDA error after which the process cannot use the GPU
  std::optional<Reading> reading{};
  std::optional<Timeline> timeline{};
  ProbeTimes probes{};                 // if they were due before this case
  std::vector<KernelFacts> kernels{};  // if this visit has captured the body

  // What later visits to the case need not find out again.
  std::optional<Obstacle> known_obstacle{};

  // The case has changed something that the next one would meet. What could be put back, has been.
  bool spoils_process = false;
};

}  // namespace warpwatch::harness
