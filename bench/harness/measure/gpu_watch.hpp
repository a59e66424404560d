// Notices a GPU that slows down, or that another process uses, while a case is sampled.
#pragma once

#include "measure/testbed.hpp"

namespace warpwatch::harness {

struct GpuCondition {
  double lowest_megahertz = 0;
  bool throttled = false;
  bool shared = false;
};

bool is_throttled(double megahertz, double calibrated_megahertz, double nominal_megahertz);

class GpuWatch {
 public:
  // Brings an idle GPU back up to speed first.
  explicit GpuWatch(Testbed& testbed);

  // Probes the GPU with a short kernel. Call it between samples.
  void look();

  // Looks if it has not for 10 ms.
  void poll();

  [[nodiscard]] GpuCondition condition() const;

 private:
  bool probe_is_late();

  Testbed& testbed_;
  GpuCondition condition_;
  Stopwatch since_look_;
};

}  // namespace warpwatch::harness
