// How fast is the link between host and GPU, and how much of a copy can hide behind a kernel?
//
// Only pinned memory copies at the link's speed, and only pinned copies overlap anything.
#include <algorithm>
#include <map>
#include <tuple>

#include "kernels/inputs.hpp"
#include "suite/axes.hpp"
#include "suite/checked_kernels/operands.hpp"
#include "suite/checked_kernels/verify.hpp"

namespace warpwatch::suite {
namespace {

float input_a(std::size_t i) { return kernels::input_at(kernels::Input::a, i); }

// Each side's `a` goes to the other side's `c`.
template <bool to_device, bool to_host>
void copy(Case& c) {
  const Memory memory = c.axis("pinned") == 1 ? Memory::pinned : Memory::pageable;
  const DeviceOperands operands(size_on(c, "n"));
  const Add& device = operands.add();
  const Add host = host_operands(memory, device.n);
  const std::size_t bytes = host.array_bytes();
  constexpr bool duplex = to_device && to_host;
  const SideStreams side(1);
  c.bytes(static_cast<double>(duplex ? 2 * bytes : bytes));
  c.check([&] {
    if (to_device) verify(device.c, device.n, Memory::device, input_a);
    if (to_host) verify(host.c, host.n, memory, input_a);
  });
  c.time([&](cudaStream_t stream) {
    if (duplex) side.fork(stream);
    if (to_device) {
      WARPWATCH_CHECK(cudaMemcpyAsync(device.c, host.a, bytes, cudaMemcpyHostToDevice, stream));
    }
    if (to_host) {
      WARPWATCH_CHECK(cudaMemcpyAsync(host.c, device.a, bytes, cudaMemcpyDeviceToHost,
                                      duplex ? side[0] : stream));
    }
    if (duplex) side.join(stream);
  });
}

WARPWATCH("streams/copy", "How fast is the link, each way and both ways at once?")
    .axis("n", powers_of_two(0, 24, 2), n_limits)
    .axis("pinned", {0, 1}, {0, 1})
    .variant("h2d", copy<true, false>, Clock::span)
    .variant("d2h", copy<false, true>, Clock::span)
    .variant("duplex", copy<true, true>, Clock::span);

struct Stages {
  Nanoseconds copy_in;
  Nanoseconds kernel;
  Nanoseconds copy_out;
};

// Each stage alone, on the whole input. That does not depend on the number of streams, so it is
// measured once for all of them.
Stages time_stages(const Case& c, const DeviceOperands& device, const Add& host, Memory memory) {
  static std::map<std::tuple<Memory, std::size_t, int>, Stages> measured;
  const std::tuple key{memory, host.n, host.work};
  if (!measured.contains(key)) {
    measured[key] = {
        c.measure(Clock::span, [&](cudaStream_t s) { device.copy_in(host, 0, s); }),
        c.measure(Clock::device, [&](cudaStream_t s) { kernels::add_tuned(device.add(), s); }),
        c.measure(Clock::span, [&](cudaStream_t s) { device.copy_out(host, 0, s); })};
  }
  return measured[key];
}

// A perfect pipeline takes as long as its longest stage, plus one slice of each of the others.
void report_ideal(Case& c, const Stages& stages) {
  const auto [in, kernel, out] = stages;
  c.counter("copy_in_ns", in.count());
  c.counter("kernel_ns", kernel.count());
  c.counter("copy_out_ns", out.count());
  const Nanoseconds longest = std::max({in, kernel, out});
  const Nanoseconds others = in + kernel + out - longest;
  c.counter("ideal_ns", (longest + others / count_on(c, "streams")).count());
}

template <Memory memory>
void overlap(Case& c) {
  const DeviceOperands device(size_on(c, "n"), count_on(c, "work"));
  const Add host = host_operands(memory, device.add().n, device.add().work);
  expect_sum(c, host, memory, &device);
  const SideStreams sides(size_on(c, "streams"));
  const std::size_t size = (host.n + sides.size() - 1) / sides.size();
  c.time([&](cudaStream_t stream) {
    sides.fork(stream);
    for (std::size_t first = 0; first < host.n; first += size) {
      cudaStream_t side = sides[first / size];
      c.trace(side, "copy in", Sharing::takes_turns,
              [&] { device.copy_in(host.slice(first, size), first, side); });
      c.trace(side, "kernel", Sharing::overlaps,
              [&] { kernels::add_tuned(device.add().slice(first, size), side); });
      c.trace(side, "copy out", Sharing::takes_turns,
              [&] { device.copy_out(host.slice(first, size), first, side); });
    }
    sides.join(stream);
  });
  report_ideal(c, time_stages(c, device, host, memory));
}

WARPWATCH("streams/overlap", "How much do copies and kernels overlap?")
    .axis("n", {1 << 18, 1 << 22}, n_limits)
    .axis("work", {1, 1024, 4096}, work_limits)
    .axis("streams", powers_of_two(0, 4), streams_limits)
    .variant("pageable", overlap<Memory::pageable>, Clock::span)
    .variant("pinned", overlap<Memory::pinned>, Clock::span);

}  // namespace
}  // namespace warpwatch::suite
