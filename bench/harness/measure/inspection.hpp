// Finds bodies whose work an event pair would miss or misjudge. A body that no clock could time is
// an exception, whose message gives the fix.
#pragma once

#include <warpwatch/graph.hpp>

#include "cuda/kernel_facts.hpp"
#include "measure/clock_choice.hpp"
#include "measure/sampler.hpp"

namespace warpwatch::harness {

// For a span so short that the body may have queued nothing.
void require_some_work(Sampler& sampler, Sampler::Flush flush, const ClockChoice& choice);

// In each of these, `issue` is the body's issue time.

// A body may queue work on a stream of its own and wait for it. That work would be in no graph, and
// would end before the gate opens. So this calls the body while every stream is held.
bool waits_for_any_stream(Sampler& sampler, Nanoseconds issue);

struct Inspection {
  Obstacle obstacle;
  std::vector<KernelFacts> kernels{};
};

// These two call the body under stream capture, where its GPU work does not run. A body that keeps
// state between calls, such as an event or a pool's memory, may not work afterwards.
Inspection inspect(Testbed& testbed, Sampler& sampler, Nanoseconds issue);
Graph capture_for_replay(Testbed& testbed, Sampler& sampler, Nanoseconds issue);

}  // namespace warpwatch::harness
