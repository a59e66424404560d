// What does a launch cost, and which way of issuing dependent steps is the quickest?
//
// Small steps run at the pace of the host's launches unless a graph or one long kernel runs them
// without the host. Once a step is longer than a launch, every way costs the same.
#include "kernels/add/counted_add.hpp"
#include "kernels/device_launch/device_launch.hpp"
#include "kernels/spin/spin.hpp"
#include "suite/axes.hpp"
#include "suite/checked_kernels/chain.hpp"
#include "suite/checked_kernels/operands.hpp"
#include "suite/checked_kernels/verify.hpp"
#include "suite/counters.hpp"
#include "suite/launch/cold_start.hpp"
#include "suite/launch/device_launches.hpp"
#include "suite/launch/needing.hpp"
#include "suite/launch/while_graph.hpp"

namespace warpwatch::suite {
namespace {

Group::Function on_chain(void (*variant)(Case&, const Chain&)) {
  return [variant](Case& c) {
    const Chain chain(size_on(c, "n"), count_on(c, "launches"));
    chain.attach_to(c);
    variant(c, chain);
  };
}

Body programmatic_launcher(const Chain& chain) {
  return [&chain](cudaStream_t stream) {
    for (int i = 0; i < chain.steps(); ++i)
      kernels::launch_step_programmatic(chain.step(i), stream);
  };
}

void replay(Case& c, const Graph& graph) {
  const GraphExec exec(graph);
  time_per_launch(c, [&](cudaStream_t stream) { WARPWATCH_CHECK(cudaGraphLaunch(exec, stream)); });
}

void sync_each(Case& c, const Chain& chain) {
  time_per_launch(c, [&](cudaStream_t stream) {
    for (int i = 0; i < chain.steps(); ++i) {
      kernels::launch_step(chain.step(i), stream);
      WARPWATCH_CHECK(cudaStreamSynchronize(stream));
    }
  });
}

void one_stream(Case& c, const Chain& chain) { time_per_launch(c, chain.launcher()); }

void pdl(Case& c, const Chain& chain) { time_per_launch(c, programmatic_launcher(chain)); }

void graph(Case& c, const Chain& chain) { replay(c, Graph(c.stream(), chain.launcher())); }

void graph_pdl(Case& c, const Chain& chain) {
  replay(c, Graph(c.stream(), programmatic_launcher(chain)));
}

void graph_loop(Case& c, const Chain& chain) {
  const DeviceArray<kernels::LoopState> state(1);
  replay(c, while_graph(c.stream(), [&](cudaGraphConditionalHandle loop, cudaStream_t stream) {
           kernels::launch_loop_step(chain.step(0), chain.steps(), state, loop, stream);
         }));
}

void persistent(Case& c, const Chain& chain) {
  const kernels::PersistentChain kernel(chain.step(0), chain.steps(), c.gpu().ordinal);
  c.counter("one_cluster", kernel.is_one_cluster() ? 1 : 0);
  time_per_launch(c, [&](cudaStream_t stream) { kernel.launch(stream); });
}

void device_tail(Case& c) {
  const Chain chain(size_on(c, "n"), count_on(c, "launches"));
  const DeviceLaunches launches(chain.steps());
  c.check([&] { launches.verify(); });  // first, because it says why the chain is wrong
  chain.attach_to(c);
  time_per_launch(c, [&](cudaStream_t stream) {
    kernels::launch_tail_chain(chain.step(0), chain.steps(), launches.error(), stream);
  });
}

WARPWATCH("launch/chain", "What does a launch cost, over a chain of dependent steps?")
    .axis("n", {8192, 1 << 18, 1 << 20, 1 << 22, 1 << 24}, n_limits)
    .axis("launches", {1, 10, 100, 1000, 10000}, launches_limits)
    .cap("n", "launches", std::int64_t{1} << 31)
    .variant("sync_each", on_chain(sync_each), Clock::span)
    .variant("stream", on_chain(one_stream), Clock::span)
    .variant("pdl", needing("programmatic launches", on_chain(pdl)), Clock::span)
    .variant("graph", on_chain(graph), Clock::span)
    .variant("graph_pdl", needing("programmatic edges", on_chain(graph_pdl)), Clock::span)
    .variant("graph_loop", needing("conditional nodes", on_chain(graph_loop)), Clock::span)
    .variant("persistent", needing("all blocks at once", on_chain(persistent)), Clock::span)
    .variant("device_tail", needing("device launches", device_tail), Clock::span);

// The chosen elements hold the sum, and the others are untouched.
void verify_chosen(const Add& add) {
  const std::size_t chosen = kernels::chosen_count(add.n);
  const float* sum = reference_sum(chosen, add.work);
  verify(add.c, add.n, Memory::device,
         [&](std::size_t i) { return i < chosen ? sum[i] : poison_value; });
}

void host_round_trip(Case& c) {
  const DeviceOperands device(size_on(c, "n"));
  const DeviceArray<std::size_t> count(1);
  const PinnedArray<std::size_t> on_host(1);
  c.check([&] { verify_chosen(device.add()); });
  c.time([&](cudaStream_t stream) {
    kernels::choose_count(device.add().n, count, stream);
    WARPWATCH_CHECK(cudaMemcpyAsync(on_host, count, count.bytes(), cudaMemcpyDeviceToHost, stream));
    WARPWATCH_CHECK(cudaStreamSynchronize(stream));
    kernels::add_naive(device.add().slice(0, *on_host.data()), stream);
  });
}

void device_launch(Case& c) {
  const DeviceOperands device(size_on(c, "n"));
  const DeviceLaunches launches(1);
  c.check([&] {
    launches.verify();
    verify_chosen(device.add());
  });
  c.time([&](cudaStream_t stream) {
    kernels::choose_count_and_add(device.add(), launches.error(), stream);
  });
}

void worst_case_grid(Case& c) {
  const DeviceOperands device(size_on(c, "n"));
  const DeviceArray<std::size_t> count(1);
  c.check([&] { verify_chosen(device.add()); });
  c.time([&](cudaStream_t stream) {
    kernels::choose_count(device.add().n, count, stream);
    kernels::add_counted(device.add(), count, stream);
  });
}

WARPWATCH("launch/nested", "When does launching a kernel from a kernel pay?")
    .axis("n", powers_of_two(10, largest_default_power, 2), n_limits)
    .variant("host_round_trip", host_round_trip, Clock::span)
    .variant("device_launch", needing("device launches", device_launch), Clock::span)
    .variant("worst_case_grid", worst_case_grid, Clock::span);

// Each new process measures all three figures, so the variants share the processes. `taken` makes
// every sample of one variant come from a different process.
template <Nanoseconds ColdStart::* figure>
void in_new_processes(Case& c) {
  static std::size_t taken = 0;
  c.time_reported(3, [&] { return cold_start(taken++, c.gpu().ordinal).*figure; });
  if (figure == &ColdStart::context) return;
  const PinnedArray<std::uint32_t> flag(1);
  report_gpu_time(c, [&](cudaStream_t stream) { kernels::spin_then_signal({}, flag, 1, stream); });
}

WARPWATCH("launch/first", "What does warm-up hide? Each sample is a new process.")
    .variant("context", in_new_processes<&ColdStart::context>, Clock::host)
    .variant("first_launch", in_new_processes<&ColdStart::first_launch>, Clock::host)
    .variant("second_launch", in_new_processes<&ColdStart::second_launch>, Clock::host);

}  // namespace
}  // namespace warpwatch::suite
