#include "suite/checked_kernels/known_kernel.hpp"

#include <algorithm>

namespace warpwatch::suite {

using kernels::shortest_self_timed_ns;

KnownKernel::KnownKernel(Nanoseconds spin) {
  kernels::spin_exactly({10 * shortest_self_timed_ns, 0}, stamp_, nullptr);
  spin_ = {static_cast<std::uint64_t>(spin.count()), take_stamp().cycles_per_ns};
}

kernels::ExactStamp KnownKernel::take_stamp() const {
  const kernels::ExactStamp stamp = stamp_.to_host().front();
  WARPWATCH_CHECK(cudaMemset(stamp_, 0, stamp_.bytes()));
  WARPWATCH_CHECK(cudaDeviceSynchronize());
  return stamp;
}

void KnownKernel::verify() const {
  const kernels::ExactStamp stamp = take_stamp();
  if (stamp.end_ns == 0) throw WrongAnswer("the kernel did not run");
  // A shorter one follows the SM clock, and so does its true length.
  if (spin_.duration_ns >= shortest_self_timed_ns &&
      stamp.end_ns - stamp.begin_ns + kernels::longest_tick_ns < spin_.duration_ns) {
    throw WrongAnswer("the kernel ended early");
  }
}

Nanoseconds KnownKernel::true_length(const Case& c) const {
  // A long kernel starts and ends like the shortest one that is timed the same way.
  const kernels::ExactSpin brief{std::min(spin_.duration_ns, shortest_self_timed_ns),
                                 spin_.cycles_per_ns};
  const DeviceArray<kernels::ExactStamp> stamps(128);
  const GraphExec chain(Graph(c.stream(), [&](cudaStream_t stream) {
    for (std::size_t i = 0; i < stamps.size(); ++i) {
      kernels::spin_exactly(brief, stamps.data() + i, stream);
    }
  }));
  // Only for the stamps: this runs the graph as a sample is run, at full clock and with no gaps.
  static_cast<void>(c.measure(Clock::device, [&](cudaStream_t stream) { chain.launch(stream); }));
  return period_of(stamps.to_host()) + Nanoseconds(spin_.duration_ns - brief.duration_ns);
}

// The median over stretches of a quarter of the kernels. A stretch divides the timer's error by its
// length, and a stall falls in only a third of them.
Nanoseconds period_of(const std::vector<kernels::ExactStamp>& stamps) {
  const std::size_t stretch = stamps.size() / 4;
  std::vector<std::uint64_t> lengths;
  for (std::size_t i = stretch; i < stamps.size(); ++i) {
    lengths.push_back(stamps[i].begin_ns - stamps[i - stretch].begin_ns);
  }
  std::ranges::sort(lengths);
  return Nanoseconds(lengths[lengths.size() / 2]) / stretch;
}

}  // namespace warpwatch::suite
