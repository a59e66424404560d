#include "measure/inspection.hpp"

#include <optional>
#include <vector>

#include "measure/unwaited_work.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

[[noreturn]] void fail_as_empty() {
  throw std::runtime_error(
      "the body queues nothing on its stream; pass that stream to each launch and library call, "
      "or use Clock::host to time host work");
}

bool is_host_memory(const void* pointer) {
  if (pointer == nullptr) return false;  // the copy names a CUDA array
  cudaPointerAttributes attributes{};
  WARPWATCH_CHECK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type == cudaMemoryTypeHost || attributes.type == cudaMemoryTypeUnregistered;
}

bool copies_host_memory(cudaGraphNode_t node) {
  cudaMemcpy3DParms copy{};
  WARPWATCH_CHECK(cudaGraphMemcpyNodeGetParams(node, &copy));
  return is_host_memory(copy.srcPtr.ptr) || is_host_memory(copy.dstPtr.ptr);
}

// Call while handling what a capture threw.
Obstacle why_capture_failed() {
  static_cast<void>(cudaGetLastError());
  try {
    throw;
  } catch (const CudaError& error) {
    if (error.code() == cudaErrorStreamCaptureUnjoined) fail_as_unjoined();
    if (error.code() == cudaErrorStreamCaptureImplicit) return Obstacle::default_stream;
  } catch (const std::exception&) {
    // The body ran well without capture, so this is a library's report of a call that capture
    // forbids.
  }
  return Obstacle::not_capturable;
}

Nanoseconds hold_timeout(Nanoseconds issue) { return 30ms + 2 * issue; }

// What a hold shows, on this GPU and driver, when all work is captured.
Held hold_own_capture(Instruments& instruments) {
  const Body launch = [](cudaStream_t stream) { launch_delay(0, stream); };
  return instruments.hold_gpu([&] { const Graph graph(instruments.stream(), launch); }, 30ms);
}

struct Capture {
  std::optional<Graph> graph;  // only if it holds all of the body's work
  Obstacle obstacle = Obstacle::none;
};

// Under capture, nothing that the body queues on its stream runs. So whatever does run is on a
// stream that was never forked from it.
Capture capture(Testbed& testbed, Sampler& sampler, Nanoseconds issue) {
  Instruments& instruments = testbed.instruments;
  Capture result;
  Held held;
  const BodyCaller record = [&](const Body& body, cudaStream_t stream) {
    // CUDA cannot capture the legacy default stream.
    if (stream == nullptr || stream == cudaStreamLegacy) stream = instruments.stream();
    const auto make_graph = [&] { result.graph.emplace(stream, body); };
    if (!testbed.calibration.has_gate()) return make_graph();
    held = instruments.hold_gpu(make_graph, hold_timeout(issue));
  };
  try {
    sampler.run_once(record);
    // Once can be a stall of the host, or another process's turn on the GPU.
    if (held.waited || held.queued_more_than({})) sampler.run_once(record);
  } catch (const std::exception&) {
    return {{}, why_capture_failed()};
  }
  if (held.waited) return {{}, Obstacle::waits_elsewhere};
  if (result.graph->nodes().empty()) fail_as_empty();
  if (held.queued_more_than({}) && held.queued_more_than(hold_own_capture(instruments))) {
    throw std::runtime_error(
        "the body queues work on a stream that was never forked from the one that it gets, where "
        "neither events nor a graph see it; queue it on the given stream, or fork and join with "
        "warpwatch::SideStreams");
  }
  return result;
}

// Around work that involves the host, an event pair costs several times what was calibrated.
Obstacle obstacle_in(const Graph& graph) {
  for (cudaGraphNode_t node : graph.nodes()) {
    cudaGraphNodeType type{};
    WARPWATCH_CHECK(cudaGraphNodeGetType(node, &type));
    if (type == cudaGraphNodeTypeHost) return Obstacle::host_function;
    if (type == cudaGraphNodeTypeMemcpy && copies_host_memory(node)) return Obstacle::host_copy;
  }
  return Obstacle::none;
}

}  // namespace

// It takes several readings, because on some GPUs one tick of the events is as long as the
// difference between nothing and an empty kernel. A body that waits, and so times out, has work.
void require_some_work(Sampler& sampler, Sampler::Flush flush, const ClockChoice& choice) {
  std::vector<double> readings;
  while (readings.size() < 9) {
    const GatedSample sample = sampler.gated(flush, 1ms);
    if (sample.timed_out) break;
    readings.push_back(sample.elapsed.count());
  }
  if (!readings.empty() && choice.is_empty(Nanoseconds(mean(readings)))) fail_as_empty();
}

bool waits_for_any_stream(Sampler& sampler, Nanoseconds issue) {
  if (!sampler.run_held(hold_timeout(issue)).waited) return false;
  return sampler.run_held(hold_timeout(issue)).waited;  // once can be a stall of the host
}

Inspection inspect(Testbed& testbed, Sampler& sampler, Nanoseconds issue) {
  const auto [graph, failure] = capture(testbed, sampler, issue);
  if (!graph) return {failure};
  Inspection found{obstacle_in(*graph), kernels_of(*graph, testbed.gpu.threads_per_sm)};
  if (found.obstacle != Obstacle::none) return found;
  // The body believes that it has queued this work, so its state is right only once that has run.
  try {
    GraphExec(*graph).launch(testbed.instruments.stream());
    wait_for_gpu();
  } catch (const CudaError&) {
    // That is no fault of the body's, which needs no graph.
  }
  return found;
}

Graph capture_for_replay(Testbed& testbed, Sampler& sampler, Nanoseconds issue) {
  auto [graph, obstacle] = capture(testbed, sampler, issue);
  if (graph) return std::move(*graph);
  throw std::runtime_error(formatted(
      "{}; a graph can hold only work that the body queues on its stream and does not wait for, so "
      "change the body or drop with_graph()",
      describe(obstacle)));
}

}  // namespace warpwatch::harness
