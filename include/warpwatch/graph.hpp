#pragma once

#include <vector>
#include <warpwatch/stream.hpp>

namespace warpwatch {

class Graph : public Handle<cudaGraph_t, cudaGraphDestroy> {
 public:
  // An empty graph, to add nodes to.
  Graph();

  // What `body` queues on `stream`, and on streams forked from it. None of that work runs.
  Graph(cudaStream_t stream, const Body& body);

  [[nodiscard]] std::vector<cudaGraphNode_t> nodes() const;
};

class GraphExec : public Handle<cudaGraphExec_t, cudaGraphExecDestroy> {
 public:
  explicit GraphExec(cudaGraph_t graph) {
    cudaGraphExec_t raw = nullptr;
    WARPWATCH_CHECK(cudaGraphInstantiate(&raw, graph, 0));
    own(raw);
  }
  void launch(cudaStream_t stream) const { WARPWATCH_CHECK(cudaGraphLaunch(*this, stream)); }
};

// The mean time of the steps that queue_step(0) to queue_step(steps - 1) queue. It is the slope
// between a graph that runs them once and one that runs them twice, so whatever fixed cost `time`
// adds to a graph's launch cancels.
Nanoseconds time_per_graph_step(cudaStream_t stream, int steps,
                                const std::function<void(int, cudaStream_t)>& queue_step,
                                const std::function<Nanoseconds(const Body&)>& time);

}  // namespace warpwatch
