#include <warpwatch/graph.hpp>

namespace warpwatch {

Graph::Graph() {
  cudaGraph_t raw = nullptr;
  WARPWATCH_CHECK(cudaGraphCreate(&raw, 0));
  own(raw);
}

Graph::Graph(cudaStream_t stream, const Body& body) {
  // Relaxed, so that a body may allocate, as libraries do.
  WARPWATCH_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  const auto end_capture = [&] {
    cudaGraph_t raw = nullptr;
    const cudaError_t status = cudaStreamEndCapture(stream, &raw);
    own(raw);
    return status;
  };
  try {
    body(stream);
    check_launch();
  } catch (...) {
    // The stream must leave capture mode. The body's error says more than this call's.
    static_cast<void>(end_capture());
    throw;
  }
  check_cuda(end_capture(), "cudaStreamEndCapture");
}

std::vector<cudaGraphNode_t> Graph::nodes() const {
  std::size_t count = 0;
  WARPWATCH_CHECK(cudaGraphGetNodes(*this, nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) WARPWATCH_CHECK(cudaGraphGetNodes(*this, nodes.data(), &count));
  return nodes;
}

Nanoseconds time_per_graph_step(cudaStream_t stream, int steps,
                                const std::function<void(int, cudaStream_t)>& queue_step,
                                const std::function<Nanoseconds(const Body&)>& time) {
  const auto time_graph_of = [&](int count) {
    const GraphExec graph(Graph(stream, [&](cudaStream_t captured) {
      for (int step = 0; step < count; ++step) queue_step(step % steps, captured);
    }));
    return time([&](cudaStream_t target) { graph.launch(target); });
  };
  const Nanoseconds once = time_graph_of(steps);
  return (time_graph_of(2 * steps) - once) / steps;
}

}  // namespace warpwatch
