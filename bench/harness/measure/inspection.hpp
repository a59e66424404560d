// Finds bodies whose work an event pair would miss or misjudge. A body that no clock could time is
// an exception, whose message gives the fix.
#pragma once

#include <functional>
#include <warpwatch/graph.hpp>

#include "measure/testbed.hpp"

namespace warpwatch::harness {

// Call right after a call of the body, once its stop event has finished. `call_again` makes
// another such call, and returns its span.
void require_no_work_left_running(const std::function<Nanoseconds()>& call_again);

[[noreturn]] void fail_as_empty();

// These two call the body under stream capture, where its GPU work does not run. `issue` is its
// issue time.
Obstacle find_obstacle(Testbed& testbed, cudaStream_t stream, const Body& body, Nanoseconds issue);
GraphExec capture_for_replay(Testbed& testbed, cudaStream_t stream, const Body& body,
                             Nanoseconds issue);

}  // namespace warpwatch::harness
