// Notices a GPU that slows down, or that another process uses, while a case is sampled.
#pragma once

#include "measure/statistics.hpp"
#include "measure/testbed.hpp"

namespace warpwatch::harness {

struct GpuCondition {
  double lowest_megahertz = 0;
  bool throttled = false;
  bool shared = false;
};

bool is_throttled(double megahertz, double starting_megahertz, double nominal_megahertz);

// How long to listen for another process after a series with this summary; 0 for not at all.
Nanoseconds listening_time(const Summary& series, bool is_due);

class GpuWatch {
 public:
  // Brings an idle or hot GPU back up to speed first.
  explicit GpuWatch(Testbed& testbed);

  // Probes the GPU with a short kernel. Call it between samples.
  void look();

  // Looks if it has not for 10 ms.
  void poll();

  // Call it after the last sample. A neighbour that pauses now and then can miss every probe, but
  // still interrupt long samples, or make slow ones recur. It interrupts a long probe too.
  void listen(const Summary& series);

  [[nodiscard]] GpuCondition condition() const;

 private:
  bool probe_is_late();

  Testbed& testbed_;
  GpuCondition condition_;
  Stopwatch since_look_;
};

}  // namespace warpwatch::harness
