// Cases whose work is fixed at build time. Two builds test `warpwatch diff` on real slowdowns: on
// an H100, about 1% for the kernel and 4.6% for the graph.
#include "suite/checked_kernels/operands.hpp"

namespace warpwatch::suite {
namespace {

constexpr std::size_t n = 1 << 20;

void kernel(Case& c) {
  const DeviceOperands device(n, KERNEL_WORK);
  expect_sum(c, device.add(), Memory::device);
  c.time([&](cudaStream_t stream) { kernels::add_tuned(device.add(), stream); });
}

void graph(Case& c) {
  const DeviceOperands device(n, GRAPH_WORK);
  const Add host = host_operands(Memory::pinned, n, GRAPH_WORK);
  expect_sum(c, host, Memory::pinned, &device);
  const GraphExec replay(Graph(c.stream(), [&](cudaStream_t stream) {
    device.copy_in(host, 0, stream);
    for (int i = 0; i < 200; ++i) kernels::add_tuned(device.add(), stream);
    device.copy_out(host, 0, stream);
  }));
  c.time([&](cudaStream_t stream) { replay.launch(stream); });
}

WARPWATCH("study/slowdown", "Has this become slower?")
    .variant("kernel", kernel)
    .variant("graph", graph, Clock::span);

}  // namespace
}  // namespace warpwatch::suite
