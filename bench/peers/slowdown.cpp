// Cases whose length is fixed at build time. Two builds test `warpwatch diff` on real slowdowns: 1%
// for the kernel, and about 4.6% for the graph.
#include "suite/checked_kernels/spinners.hpp"

namespace warpwatch::suite {
namespace {

void kernel(Case& c) {
  const Spinners spinner(1, Nanoseconds(KERNEL_NS));
  c.check([&] { spinner.verify(); });
  c.time([&](cudaStream_t stream) { spinner.launch(0, stream); });
}

void graph(Case& c) {
  const Spinners steps(200, Nanoseconds(STEP_NS));
  const PinnedArray<char> host(1 << 20);
  const DeviceArray<char> device(host.size());
  const GraphExec replay(Graph(c.stream(), [&](cudaStream_t stream) {
    WARPWATCH_CHECK(cudaMemcpyAsync(device, host, host.bytes(), cudaMemcpyDefault, stream));
    for (std::size_t i = 0; i < steps.size(); ++i) steps.launch(i, stream);
    WARPWATCH_CHECK(cudaMemcpyAsync(host, device, host.bytes(), cudaMemcpyDefault, stream));
  }));
  c.check([&] { steps.verify(1); });
  c.time([&](cudaStream_t stream) { replay.launch(stream); });
}

WARPWATCH("study/slowdown", "Has this become slower?")
    .variant("kernel", kernel)
    .variant("graph", graph, Clock::span);

}  // namespace
}  // namespace warpwatch::suite
