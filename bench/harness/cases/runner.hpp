// Runs passes of cases in this process.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cases/case_state.hpp"
#include "cases/reference.hpp"

namespace warpwatch::harness {

// What a process has found when it started. With no GPU asked for, both are empty.
struct Opening {
  std::optional<Machine> machine;
  std::string why_no_gpu;
};

class Runner {
 public:
  // `gpu` is the ordinal of the one to open, if any case needs it.
  Runner(std::optional<int> gpu, Hooks hooks);

  [[nodiscard]] const Opening& opening() const { return opening_; }

  // Throws only Interrupted. A GPU case needs the opening to have a machine.
  Outcome run(const CaseSpec& spec, const PassRequest& request);

 private:
  void open_gpu(int ordinal);
  ProbeTimes probe_if_due();

  Hooks hooks_;
  Opening opening_;
  std::unique_ptr<Testbed> testbed_;
  std::optional<Probes> probes_;
  Stopwatch since_probes_;
  References references_;
};

}  // namespace warpwatch::harness
