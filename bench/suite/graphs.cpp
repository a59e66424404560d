// What does a graph cost to make and to change, and when has it paid for itself?
//
// Making one costs about as much as launching its kernels a few times, so it pays within a few
// replays, as long as the kernels are short.
#include <optional>

#include "suite/axes.hpp"
#include "suite/checked_kernels/chain.hpp"
#include "suite/counters.hpp"

namespace warpwatch::suite {
namespace {

Chain chain_for(const Case& c) { return {small_chain, count_on(c, "launches")}; }

void launch_and_wait(const GraphExec& exec, cudaStream_t stream) {
  WARPWATCH_CHECK(cudaGraphLaunch(exec, stream));
  WARPWATCH_CHECK(cudaStreamSynchronize(stream));
}

void verify_graph(const GraphExec& exec, const Chain& chain, cudaStream_t stream) {
  chain.restart(stream);
  launch_and_wait(exec, stream);
  chain.verify();
}

struct BuiltGraph {
  explicit BuiltGraph(const Chain& chain) : nodes(chain.steps()) {
    for (int i = 0; i < chain.steps(); ++i) {
      const kernels::StepNode step(chain.step(i));
      const cudaGraphNode_t* before = i > 0 ? &nodes[i - 1] : nullptr;
      WARPWATCH_CHECK(
          cudaGraphAddKernelNode(&nodes[i], graph, before, i > 0 ? 1 : 0, step.parameters()));
    }
  }

  Graph graph;
  std::vector<cudaGraphNode_t> nodes;
};

// In each stage, the reset destroys what the last sample made.
void capture(Case& c) {
  const Chain chain = chain_for(c);
  std::optional<Graph> graph;
  c.reset([&](cudaStream_t) { graph.reset(); });
  c.check([&] { verify_graph(GraphExec(*graph), chain, c.stream()); });
  time_per_launch(c, [&](cudaStream_t stream) { graph.emplace(stream, chain.launcher()); });
}

void build(Case& c) {
  const Chain chain = chain_for(c);
  std::optional<BuiltGraph> built;
  c.reset([&](cudaStream_t) { built.reset(); });
  c.check([&] { verify_graph(GraphExec(built->graph), chain, c.stream()); });
  time_per_launch(c, [&](cudaStream_t) { built.emplace(chain); });
}

void instantiate(Case& c) {
  const Chain chain = chain_for(c);
  const Graph graph(c.stream(), chain.launcher());
  std::optional<GraphExec> exec;
  c.reset([&](cudaStream_t) { exec.reset(); });
  c.check([&] { verify_graph(*exec, chain, c.stream()); });
  time_per_launch(c, [&](cudaStream_t) { exec.emplace(graph); });
}

void upload(Case& c) {
  const Chain chain = chain_for(c);
  const Graph graph(c.stream(), chain.launcher());
  std::optional<GraphExec> exec;
  c.reset([&](cudaStream_t) { exec.emplace(graph); });
  c.check([&] { verify_graph(*exec, chain, c.stream()); });
  time_per_launch(c, [&](cudaStream_t stream) {
    WARPWATCH_CHECK(cudaGraphUpload(*exec, stream));
    WARPWATCH_CHECK(cudaStreamSynchronize(stream));
  });
}

void first_launch(Case& c) {
  const Chain chain = chain_for(c);
  const Graph graph(c.stream(), chain.launcher());
  std::optional<GraphExec> exec;
  c.reset([&](cudaStream_t stream) {
    chain.restart(stream);
    WARPWATCH_CHECK(cudaGraphUpload(exec.emplace(graph), stream));
  });
  c.check([&] { chain.verify(); });
  const Body replay = [&](cudaStream_t stream) { launch_and_wait(*exec, stream); };
  time_per_launch(c, replay);

  const Body direct = [&](cudaStream_t stream) {
    chain.launch(stream);
    WARPWATCH_CHECK(cudaStreamSynchronize(stream));
  };
  c.counter("replay_ns", c.measure(Clock::host, replay).count());
  c.counter("direct_ns", c.measure(Clock::host, direct).count());
  report_gpu_time(c, [&](cudaStream_t stream) { exec->launch(stream); });
}

WARPWATCH("graphs/setup", "What does each stage of making a graph cost?")
    .axis("launches", {1, 10, 100, 1000}, launches_limits)
    .variant("capture", capture, Clock::host)
    .variant("build", build, Clock::host)
    .variant("instantiate", instantiate, Clock::host)
    .variant("upload", upload, Clock::host)
    .variant("first_launch", first_launch, Clock::host);

template <bool as_graph>
void forked_work(Case& c) {
  const ForkedChains chains(size_on(c, "n"), count_on(c, "streams"), count_on(c, "launches"));
  const Body direct = [&](cudaStream_t stream) { chains.launch(stream); };
  c.check([&] { chains.verify(); });
  if constexpr (as_graph) {
    const GraphExec exec(Graph(c.stream(), direct));
    c.time([&](cudaStream_t stream) { WARPWATCH_CHECK(cudaGraphLaunch(exec, stream)); });
  } else {
    c.time(direct);
  }
}

WARPWATCH("graphs/replay", "Does a graph help copies and kernels that fork over streams?")
    .axis("n", {8192, 1 << 20}, n_limits)
    .axis("streams", powers_of_two(0, 3), streams_limits)
    .axis("launches", {1, 10, 100}, launches_limits)
    .variant("streams", forked_work<false>, Clock::span)
    .variant("graph", forked_work<true>, Clock::span);

// The launch is timed too, since the driver defers part of an update until then. The check passes
// only if the graph ran with the newest argument.
Group::Function with_new_argument(void (*update)(GraphExec&, const BuiltGraph&, const Chain&,
                                                 cudaStream_t)) {
  return [update](Case& c) {
    Chain chain = chain_for(c);
    const BuiltGraph original(chain);
    GraphExec exec(original.graph);
    chain.attach_to(c);
    time_per_launch(c, [&](cudaStream_t stream) {
      chain.change_argument();
      update(exec, original, chain, stream);
      c.lap("update_ns");
      launch_and_wait(exec, stream);
      c.lap("run_ns");
    });
    report_gpu_time(c, [&](cudaStream_t stream) { exec.launch(stream); });
  };
}

void reinstantiate(GraphExec& exec, const BuiltGraph& /*original*/, const Chain& chain,
                   cudaStream_t stream) {
  exec = GraphExec(Graph(stream, chain.launcher()));
}

void exec_update(GraphExec& exec, const BuiltGraph& /*original*/, const Chain& chain,
                 cudaStream_t stream) {
  cudaGraphExecUpdateResultInfo result{};
  WARPWATCH_CHECK(cudaGraphExecUpdate(exec, Graph(stream, chain.launcher()), &result));
}

void set_params(GraphExec& exec, const BuiltGraph& original, const Chain& chain,
                cudaStream_t /*stream*/) {
  for (int i = 0; i < chain.steps(); ++i) {
    const kernels::StepNode step(chain.step(i));
    WARPWATCH_CHECK(cudaGraphExecKernelNodeSetParams(exec, original.nodes[i], step.parameters()));
  }
}

WARPWATCH("graphs/update", "How should a graph get new arguments?")
    .axis("launches", {1, 10, 100, 1000}, launches_limits)
    .variant("reinstantiate", with_new_argument(reinstantiate), Clock::host)
    .variant("exec_update", with_new_argument(exec_update), Clock::host)
    .variant("set_params", with_new_argument(set_params), Clock::host);

}  // namespace
}  // namespace warpwatch::suite
