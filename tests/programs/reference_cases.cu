// Variants that match their reference, and variants that do not. Each group comes on the host,
// where no GPU is needed, and on the GPU.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <sched.h>

#include <cstdio>
#include <cstdlib>
#include <warpwatch/warpwatch.hpp>

using namespace warpwatch;

namespace {

// The results are as small as a softmax's, so that a fixed absolute tolerance would pass zeros.
template <class T>
__host__ __device__ void scale_one(const T* x, T* y, float factor, int i) {
  y[i] = T(static_cast<float>(x[i]) * factor * 1e-3F);
}

template <class T>
__global__ void scale_all(const T* x, T* y, float factor) {
  scale_one(x, y, factor, static_cast<int>(blockIdx.x));
}

struct Flaw {
  float factor = 1;
  int unwritten = 0;
  std::optional<Tolerance> tolerance;
  int outputs = 1;
};

Flaw flaw_of(const std::string& variant, bool is_half) {
  if (variant == "rounded") return {is_half ? 1.002F : 1.00002F, 0, {}};
  if (variant == "zeros") return {0, 0, {}};
  if (variant == "off") return {1.2F, 0, {}};
  if (variant == "excused") return {1.2F, 0, relative_tolerance(0.25)};
  if (variant == "within") return {0, 0, 2e-3};
  if (variant == "short") return {1, 1, {}};
  if (variant == "silent") return {1, 0, {}, 0};
  return {};
}

template <class T, Memory memory>
void scale(Case& c) {
  const int n = c.axis<int>("n");
  if (c.variant() == "plain") {
    static_cast<void>(std::fprintf(stderr, "plain at %d\n", n));
    if (n == 1) throw std::runtime_error("no luck");
    if (n == 2) throw Unsupported("too small");
    if (n == 3) std::abort();
  }
  const Flaw flaw = flaw_of(c.variant(), sizeof(T) == 2);
  const auto x = c.input<T, memory>(n);
  const auto y = flaw.outputs > 0 ? c.output<T, memory>(n, flaw.tolerance) : Array<T, memory>(n);
  c.time([&](cudaStream_t stream) {
    if constexpr (memory == Memory::device) {
      scale_all<T><<<n - flaw.unwritten, 1, 0, stream>>>(x, y, flaw.factor);
    } else {
      for (int i = 0; i < n - flaw.unwritten; ++i) scale_one<T>(x, y, flaw.factor, i);
    }
  });
}

template <class T>
constexpr auto on_host = scale<T, Memory::pageable>;
template <class T>
constexpr auto on_gpu = scale<T, Memory::device>;

// Most of the output is a mask's -1e9, and the reference keeps its thread to one core.
void masked(Case& c) {
  if (c.variant() == "plain") {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    if (sched_setaffinity(0, sizeof one, &one) != 0) throw Unsupported("no choice of cores");
  }
  cpu_set_t cores{};
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) c.counter("cores", CPU_COUNT(&cores));
  const auto x = c.input<float, Memory::pageable>(4096);
  const auto y = c.output<float, Memory::pageable>(x.size());
  const float factor = c.variant() == "off" ? 1.01F : 1;
  c.time([&](cudaStream_t) {
    for (std::size_t i = 0; i < x.size(); ++i) y[i] = i % 64 < 4 ? factor * x[i] : -1e9F;
  });
}

WARPWATCH("host/masked", "Does a mask hide the rest?")
    .cpu_variant("plain", masked)
    .cpu_variant("right", masked)
    .cpu_variant("off", masked)
    .reference("plain");

// The reference is on the host, and both sides work in place.
template <Memory memory>
void in_place(Case& c) {
  const auto start = c.input<float, memory>(100);
  const Array<float, memory> x(start.size());
  c.output(x);
  c.reset([&](cudaStream_t stream) {
    WARPWATCH_CHECK(cudaMemcpyAsync(x, start, x.bytes(), cudaMemcpyDefault, stream));
  });
  c.time([&](cudaStream_t stream) {
    if constexpr (memory == Memory::device) {
      scale_all<float><<<100, 1, 0, stream>>>(x, x, c.variant() == "off" ? 2 : 1);
    } else {
      for (int i = 0; i < 100; ++i) scale_one<float>(x, x, 1, i);
    }
  });
}

WARPWATCH("mixed/in_place", "Does the GPU match the host?")
    .cpu_variant("plain", in_place<Memory::pageable>)
    .variant("right", in_place<Memory::device>)
    .variant("off", in_place<Memory::device>)
    .with_graph()
    .reference("plain");

}  // namespace

int main(int argc, char** argv) {
  using Floats = Types<float, __half, __nv_bfloat16>;
  Group host("host/scale", "Is it right?");
  Group gpu("gpu/scale", "Is it right?");
  for (Group* group : {&host, &gpu}) {
    group->axis("n", {1000}).axis("setting", {1}).tunable().reference("plain");
  }
  for (const char* name :
       {"rounded", "zeros", "off", "excused", "within", "short", "silent", "plain"}) {
    host.cpu_variant(name, WARPWATCH_TYPED(on_host, Floats));
    gpu.variant(name, WARPWATCH_TYPED(on_gpu, Floats));
  }
  host.cpu_variant("wide", WARPWATCH_TYPED(on_host, double));
  gpu.variant("wide", WARPWATCH_TYPED(on_gpu, double));
  return run(argc, argv);
}
