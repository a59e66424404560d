#include "measure/inspection.hpp"

#include <algorithm>
#include <optional>

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

[[noreturn]] void fail_as_unjoined() {
  throw std::runtime_error(
      "the body leaves work running on another stream, past the stop event; queue it on the "
      "stream that the body gets, or fork and join with warpwatch::SideStreams");
}

Nanoseconds time_to_drain() {
  const Stopwatch stopwatch;
  wait_for_gpu();
  return stopwatch.elapsed();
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

struct Capture {
  std::optional<Graph> graph;  // only if it holds all of the body's work
  Obstacle obstacle = Obstacle::none;
};

// A body may run a kernel on a stream of its own and wait for it. That kernel would be in no graph,
// and would end before the gate opens. So the GPU is kept full meanwhile, which makes the wait
// show.
Capture capture(Testbed& testbed, cudaStream_t stream, const Body& body, Nanoseconds issue) {
  // CUDA cannot capture the legacy default stream.
  if (stream == nullptr || stream == cudaStreamLegacy) stream = testbed.instruments.stream();
  Capture result;
  const auto record = [&] { result.graph.emplace(stream, body); };
  const auto waits = [&] {
    return testbed.instruments.waits_for_a_kernel(record, 30ms + 2 * issue);
  };
  try {
    if (!testbed.calibration.has_gate()) {
      record();
    } else if (const bool waited = waits(); waited && waits()) {  // once can be a stall of the host
      return {{}, Obstacle::waits_elsewhere};
    }
  } catch (const std::exception&) {
    return {{}, why_capture_failed()};
  }
  if (result.graph->nodes().empty()) fail_as_empty();
  return result;
}

}  // namespace

// With the stop event finished, cudaDeviceSynchronize returns at once unless other work still runs.
void require_no_work_left_running(const std::function<Nanoseconds()>& call_again) {
  Nanoseconds tolerated = 10us;
  // Noise only ever lengthens a wait, so the shortest of several is the one to judge by.
  Nanoseconds wait = time_to_drain();
  for (int i = 0; i < 5 && wait > tolerated; ++i) {
    // After a long body the wait is slower anyway, and a little work would not matter.
    tolerated = 10us + call_again() / 50;
    wait = std::min(wait, time_to_drain());
    if (wait > tolerated + 100ms) fail_as_unjoined();
  }
  // The driver's bookkeeping can also slow that wait. To tell the two apart, pause before waiting:
  // real work ends during the pause, and bookkeeping does not.
  for (int i = 0; i < 3 && wait > tolerated; ++i) {
    call_again();
    busy_wait(2 * wait);
    if (wait - time_to_drain() > std::max(tolerated, wait / 2)) fail_as_unjoined();
  }
}

void fail_as_empty() {
  throw std::runtime_error(
      "the body queues nothing on its stream; pass that stream to each launch and library call, "
      "or use Clock::host to time host work");
}

Obstacle find_obstacle(Testbed& testbed, cudaStream_t stream, const Body& body, Nanoseconds issue) {
  const auto [graph, obstacle] = capture(testbed, stream, body, issue);
  if (!graph) return obstacle;
  // Around work that involves the host, an event pair costs several times what was calibrated.
  for (cudaGraphNode_t node : graph->nodes()) {
    cudaGraphNodeType type{};
    WARPWATCH_CHECK(cudaGraphNodeGetType(node, &type));
    if (type == cudaGraphNodeTypeHost) return Obstacle::host_function;
    if (type == cudaGraphNodeTypeMemcpy && copies_host_memory(node)) return Obstacle::host_copy;
  }
  return Obstacle::none;
}

GraphExec capture_for_replay(Testbed& testbed, cudaStream_t stream, const Body& body,
                             Nanoseconds issue) {
  const auto [graph, obstacle] = capture(testbed, stream, body, issue);
  if (graph) return GraphExec(*graph);
  throw std::runtime_error(formatted(
      "{}; a graph can hold only work that the body queues on its stream and does not wait for, so "
      "change the body or drop with_graph()",
      describe(obstacle)));
}

}  // namespace warpwatch::harness
