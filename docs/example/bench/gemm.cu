#include "../kernels/cublas_gemm.cuh"
#include "common.hpp"

template <class T, auto gemm = lib::cublas_gemm<T>>
void time_gemm(Case& c) {
  const lib::Shape shape{c.axis<unsigned>("m"), c.axis<unsigned>("n"), c.axis<unsigned>("k")};
  const auto a = c.input<T>(std::size_t{shape.m} * shape.k);
  const auto b = c.input<T>(std::size_t{shape.k} * shape.n);
  const auto out = c.output<T>(std::size_t{shape.m} * shape.n);
  c.flops(2.0 * out.size() * shape.k);
  c.bytes(a.bytes() + b.bytes() + out.bytes());
  c.time([&](cudaStream_t stream) { gemm(a, b, out, shape, stream); });
}

template <class T>
void tiled_gemm(Case& c) {
  warpwatch::with_constant<16, 32, 64, 128>(
      c.axis("tile"), [&](auto tile) { time_gemm<T, lib::gemm<T, decltype(tile)::value>>(c); });
}

WARPWATCH("kernels/gemm", "Which GEMM is quickest?")
    .axes({"m", "n", "k"}, {{64, 64, 64}, {16, 11008, 4096}, {4096, 4096, 16}, {2048, 2048, 2048}})
    .axis("tile", {16, 32, 64, 128})
    .tunable()
    .variant("tiled", WARPWATCH_TYPED(tiled_gemm, Floats))
    .variant("cublas", WARPWATCH_TYPED(time_gemm, Floats))
    .baseline("cublas")
    .reference("cublas");
