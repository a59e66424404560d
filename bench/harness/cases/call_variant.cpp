#include "cases/call_variant.hpp"

namespace warpwatch::harness {

void call_variant(CaseState& state) {
  const bool on_gpu = state.testbed != nullptr;
  Case handle(state);
  state.spec.variant.function(handle);
  if (on_gpu) {
    check_launch();
    wait_for_gpu("the work queued after time()");
  }
  if (!state.time_was_called) throw std::logic_error("the variant never calls time(); add that");
  if (on_gpu) wait_for_wiping(free_gpu_bytes() - state.free_gpu_bytes_while_timing);
  if (state.gives_a_reading() && !state.timing) {
    throw std::logic_error("the variant caught an error of time(); rethrow it");
  }
}

}  // namespace warpwatch::harness
