// The timed kernels on our clocks, and the CPU's peak arithmetic.
#include <array>
#include <cmath>
#include <warpwatch/warpwatch.hpp>

#include "kernels/team.hpp"
#include "kernels/widest_vectors.hpp"
#include "timed_kernels.hpp"

namespace warpwatch::peers {
namespace {

constexpr int lanes = 192;  // twelve 512-bit vectors, which stay in registers
constexpr int rounds = 100'000;

WARPWATCH_WIDEST_VECTORS float multiply_add_in_registers(float start) {
  std::array<float, lanes> x{};
  for (int i = 0; i < lanes; ++i) x[i] = start + static_cast<float>(i);
  for (int round = 0; round < rounds; ++round) {
    for (float& value : x) value = std::fma(value, 0.9999F, start);
    asm volatile("");  // or GCC swaps the loops, and runs one scalar chain at a time
  }
  float sum = 0;
  for (const float value : x) sum += value;
  return sum;
}

void peak_arithmetic(Case& c) {
  kernels::Team team(usable_cores());
  const int pieces = 32 * team.size();
  c.items(static_cast<double>(pieces) * lanes * rounds);
  c.time([&](cudaStream_t) {
    team.share(pieces, 1, [](std::size_t piece, std::size_t) {
      float sum = multiply_add_in_registers(static_cast<float>(piece + 1));
      benchmark::DoNotOptimize(sum);
    });
  });
}

void register_kernel(const TimedKernel& timed) {
  const auto time = [timed](Case& c) {
    const Body body = timed.allocate();
    const Stopwatch stopwatch;
    c.time(body);
    c.counter("wall_ns", stopwatch.elapsed().count());
  };
  Group("peers/" + timed.name, "How long is this kernel?")
      .warm_and_cold()
      .variant("device", time)
      .variant("plain", time, Clock::span);
}

WARPWATCH("limits/cpu", "How many FMAs can all cores do?").cpu_variant("peak", peak_arithmetic);

}  // namespace
}  // namespace warpwatch::peers

int main(int argc, char** argv) {
  for (const auto& timed : warpwatch::peers::timed_kernels()) {
    warpwatch::peers::register_kernel(timed);
  }
  return warpwatch::run(argc, argv);
}
