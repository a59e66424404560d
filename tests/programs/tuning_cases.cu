// A search among 50 settings on 20 shapes, with a kernel of known length. Each case fills an input
// of up to 20 MB, and is checked against a reference, as a real one would be.
#include <numeric>
#include <warpwatch/warpwatch.hpp>

#include "spin.cuh"

using namespace warpwatch;

namespace {

Values from_one_to(int last) {
  Values values(last);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

__global__ void copy(const float4* from, float4* to) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i];
}

void copy_and_spin(Case& c, std::int64_t rank) {
  const std::int64_t shape = c.axis("shape");
  const std::chrono::nanoseconds duration((40 + 10 * shape) * (1000 + 40 * rank));
  const auto x = c.input<float>(shape << 18);
  const auto y = c.output<float>(x.size());
  c.counter("rank", static_cast<double>(rank));
  c.time([&](cudaStream_t stream) {
    copy<<<x.size() / 1024, 256, 0, stream>>>(reinterpret_cast<const float4*>(x.data()),
                                              reinterpret_cast<float4*>(y.data()));
    spin(stream, duration);
  });
}

// Each shape has its settings in another order. The next quickest one spins 4% longer.
void tuned(Case& c) { copy_and_spin(c, (17 * c.axis("setting") + 7 * c.axis("shape")) % 50); }

WARPWATCH("tuning/spin", "Which setting is quickest?")
    .axis("shape", from_one_to(20))
    .axis("setting", from_one_to(50))
    .tunable()
    .variant("tuned", tuned)
    .variant("plain", [](Case& c) { copy_and_spin(c, 50); })
    .reference("plain");

}  // namespace
