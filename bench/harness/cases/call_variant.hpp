#pragma once

#include "cases/case_state.hpp"

namespace warpwatch::harness {

// Calls the case's variant, and leaves the GPU idle. What the variant has set and measured is then
// in `state`.
void call_variant(CaseState& state);

}  // namespace warpwatch::harness
