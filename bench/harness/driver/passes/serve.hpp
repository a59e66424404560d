#pragma once

#include "driver/processes/channel.hpp"

namespace warpwatch::harness {

// The worker's side: runs the cases that the parent asks for. It never returns, so that what a
// user's main() does after run() happens once, in the parent.
[[noreturn]] void serve(Channel& parent);

}  // namespace warpwatch::harness
