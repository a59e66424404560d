// Fixed pieces of work that are the same in every program. If their times move between two runs,
// the machine has changed, whatever became of the code.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "measure/testbed.hpp"

namespace warpwatch::harness {

using ProbeTimes = std::map<std::string, double>;  // in ns, by the name that result files give

class Probes {
 public:
  // With no testbed, or one under a profiler, only the CPU is probed.
  explicit Probes(Testbed* testbed);

  // Takes about 2 ms.
  ProbeTimes take();

 private:
  void add_gpu_probes(ProbeTimes& times);

  Testbed* testbed_;
  PinnedArray<char> host_;
  DeviceArray<char> device_;
  std::vector<std::uint32_t> array_;
};

}  // namespace warpwatch::harness
