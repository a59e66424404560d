#include <warpwatch/warpwatch.hpp>

__global__ void saxpy(float a, const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

// The least that a benchmark needs: random inputs, and a body that takes a stream.
void once(warpwatch::Case& c) {
  const std::size_t n = c.axis("n");
  const auto x = c.input<float>(n);
  const auto y = c.input<float>(n);
  c.bytes(12.0 * static_cast<double>(n));
  c.time([&](cudaStream_t stream) { saxpy<<<(n + 255) / 256, 256, 0, stream>>>(2, x, y, n); });
}
WARPWATCH("example/saxpy", "How fast is y += a * x?")
    .axis("n", warpwatch::powers_of_two(12, 24, 4))
    .warm_and_cold()
    .variant("once", once);

// The kernel works in place, so a reset restores y before each sample, and a check proves the sum.
void twenty_times(warpwatch::Case& c) {
  const std::size_t n = c.axis("n");
  const warpwatch::DeviceArray<float> x(std::vector<float>(n, 3));
  const warpwatch::DeviceArray<float> y(n);
  c.reset([&](cudaStream_t stream) { WARPWATCH_CHECK(cudaMemsetAsync(y, 0, y.bytes(), stream)); });
  c.check([&] { warpwatch::expect_near(y, std::vector<float>(n, 120)); });
  c.time([&](cudaStream_t stream) {
    for (int i = 0; i < 20; ++i) saxpy<<<(n + 255) / 256, 256, 0, stream>>>(2, x, y, n);
  });
}
WARPWATCH("example/steps", "Would a graph help twenty steps?")
    .axis("n", warpwatch::powers_of_two(12, 24, 4))
    .with_graph()
    .variant("twenty", twenty_times);

// Plain Google Benchmark cases can share the binary.
void fill_on_cpu(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(std::vector<float>(4096, 3));
}
BENCHMARK(fill_on_cpu);
