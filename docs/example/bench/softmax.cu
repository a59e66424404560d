#include "../kernels/softmax.cuh"
#include "common.hpp"

template <class T, auto softmax>
void time_softmax(Case& c) {
  const lib::Extent extent{c.axis<int>("rows"), c.axis<int>("cols")};
  const auto x = c.input<T>(extent.size(), warpwatch::Between{-4, 4});
  const auto y = c.output<T>(x.size());
  c.bytes(2.0 * x.bytes());
  c.flops(5.0 * x.size(), "f32");
  c.time([&](cudaStream_t stream) { softmax(x, y, extent, stream); });
}

template <class T>
constexpr auto plain_softmax = time_softmax<T, lib::plain_softmax<T>>;

template <class T>
void tuned_softmax(Case& c) {
  warpwatch::with_constant<32, 64, 128, 256, 512>(c.axis("threads"), [&](auto threads) {
    constexpr int block = decltype(threads)::value;
    if (c.variant() == "cub") return time_softmax<T, lib::softmax<T, lib::ByCub<block>>>(c);
    time_softmax<T, lib::softmax<T, lib::ByShuffles<block>>>(c);
  });
}

WARPWATCH("kernels/softmax", "Which softmax is quickest?")
    .axes({"rows", "cols"}, {{65536, 128}, {16384, 1024}, {4096, 8192}, {64, 32000}})
    .axis("threads", {32, 64, 128, 256, 512})
    .tunable({"shuffles", "cub"})
    .where(is_whole_packs)
    .variant("shuffles", WARPWATCH_TYPED(tuned_softmax, Floats))
    .variant("cub", WARPWATCH_TYPED(tuned_softmax, Floats))
    .baseline("cub")
    .variant("plain", WARPWATCH_TYPED(plain_softmax, Floats))
    .reference("plain");
