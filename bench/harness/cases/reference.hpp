// Runs a group's reference variant, for the answer that its other variants must give.
#pragma once

#include <expected>
#include <optional>
#include <string>

#include "cases/answer.hpp"
#include "cases/case_state.hpp"

namespace warpwatch::harness {

// It keeps one answer, which is enough because a pass takes the cases of a shape together.
class References {
 public:
  // Frees the answer unless it is for this case, and then gives `state` the one that is, or the
  // reason why there is none. `testbed` is null if the process has no GPU.
  // Returns whether the reference had to run.
  bool prepare(CaseState& state, Testbed* testbed);

 private:
  void forget();

  std::string reference_name_;  // of the case that gave the answer
  std::optional<std::expected<Answer, std::string>> answer_;
};

}  // namespace warpwatch::harness
