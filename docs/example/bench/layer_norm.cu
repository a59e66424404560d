#include "../kernels/layer_norm.cuh"
#include "common.hpp"

template <class T, auto layer_norm>
void time_layer_norm(Case& c) {
  const lib::Extent extent{c.axis<int>("rows"), c.axis<int>("cols")};
  const auto x = c.input<T>(extent.size());
  const auto weights = c.input<T>(extent.cols, warpwatch::Between{0.5, 1.5});
  const auto y = c.output<T>(x.size());
  c.bytes(2.0 * x.bytes());
  c.flops(6.0 * x.size(), "f32");
  c.time([&](cudaStream_t stream) { layer_norm(x, weights, y, extent, stream); });
}

template <class T>
constexpr auto plain_layer_norm = time_layer_norm<T, lib::plain_layer_norm<T>>;

template <class T>
void tuned_layer_norm(Case& c) {
  warpwatch::with_constant<32, 64, 128, 256, 512>(c.axis("threads"), [&](auto threads) {
    constexpr int block = decltype(threads)::value;
    if (c.variant() == "cub") return time_layer_norm<T, lib::layer_norm<T, lib::ByCub<block>>>(c);
    time_layer_norm<T, lib::layer_norm<T, lib::ByShuffles<block>>>(c);
  });
}

WARPWATCH("kernels/layer_norm", "Which layer norm is quickest?")
    .axes({"rows", "cols"}, {{65536, 128}, {16384, 768}, {8192, 4096}, {32, 12288}})
    .axis("threads", {32, 64, 128, 256, 512})
    .tunable({"shuffles", "cub"})
    .where(is_whole_packs)
    .variant("shuffles", WARPWATCH_TYPED(tuned_layer_norm, Floats))
    .variant("cub", WARPWATCH_TYPED(tuned_layer_norm, Floats))
    .baseline("cub")
    .variant("plain", WARPWATCH_TYPED(plain_layer_norm, Floats))
    .reference("plain");
