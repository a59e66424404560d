#include "suite/checked_kernels/spinners.hpp"

namespace warpwatch::suite {

void Spinners::verify(std::size_t follows) const {
  const std::vector<kernels::Stamp> stamps = stamps_.to_host();
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    const auto [begin, end] = stamps[i];
    const auto require = [i](bool holds, const char* fault) {
      if (!holds) throw WrongAnswer("kernel " + std::to_string(i) + fault);
    };
    require(end != 0, " did not run");
    require(Nanoseconds(end - begin + 1) >= duration_, " ended early");
    require(follows == 0 || i < follows || begin >= stamps[i - follows].end_ns,
            " began before the kernel that it follows had ended");
  }
  WARPWATCH_CHECK(cudaMemset(stamps_, 0, stamps_.bytes()));
  WARPWATCH_CHECK(cudaDeviceSynchronize());
}

}  // namespace warpwatch::suite
