#include <algorithm>
#include <cstdint>

#include "kernels/add/add_element.cuh"
#include "kernels/grid.cuh"

namespace warpwatch::kernels {
namespace {

constexpr std::size_t width = sizeof(float4) / sizeof(float);

__global__ void one_element_each(Add add) {
  if (thread_index() < add.n) add_element(add, thread_index());
}

// An add, split into a run of aligned 16-byte vectors and the single elements at its two edges.
struct Vectors {
  Add aligned;
  int head;   // single elements before the vectors
  int edges;  // single elements before and after them

  // The single elements get a warp of their own. A warp with both kinds would wait for memory
  // twice.
  [[nodiscard]] __host__ __device__ std::size_t first_edge() const {
    return (aligned.n / width + 31) / 32 * 32;
  }
  [[nodiscard]] __host__ __device__ std::size_t pieces() const { return first_edge() + edges; }
};

template <bool with_work>
__device__ void add_vector(const Add& add, std::size_t i) {
  const float4 a = reinterpret_cast<const float4*>(add.a)[i];
  const float4 b = reinterpret_cast<const float4*>(add.b)[i];
  float4 x{a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
  if constexpr (with_work) {
#pragma unroll 16
    for (int step = 1; step < add.work; ++step) {
      x = {fmaf(x.x, decay, b.x), fmaf(x.y, decay, b.y), fmaf(x.z, decay, b.z),
           fmaf(x.w, decay, b.w)};
    }
  }
  // A streaming store, so that the inputs stay in L2.
  __stcs(reinterpret_cast<float4*>(add.c) + i, x);
}

template <bool with_work>
__device__ void add_piece(const Vectors& vectors, std::size_t i) {
  const Add& aligned = vectors.aligned;
  if (i < aligned.n / width) return add_vector<with_work>(aligned, i);
  if (i < vectors.first_edge() || i >= vectors.pieces()) return;
  const auto edge = static_cast<std::ptrdiff_t>(i - vectors.first_edge()) - vectors.head;
  const std::ptrdiff_t at = edge < 0 ? edge : edge + static_cast<std::ptrdiff_t>(aligned.n);
  add_element({aligned.a + at, aligned.b + at, aligned.c + at, 1, with_work ? aligned.work : 1}, 0);
}

template <bool with_work>
__global__ void one_vector_each(Vectors vectors) {
  add_piece<with_work>(vectors, thread_index());
}

__global__ void striding_vectors(Vectors vectors) {
  for_each_index(vectors.pieces(), [&](std::size_t i) { add_piece<true>(vectors, i); });
}

__global__ void repeated_add(Add add, int times) {
  for (int done = 0; done < times; ++done) {
    const float* sum = done == 0 ? add.a : add.c;
    for_each_index(add.n,
                   [&](std::size_t i) { __stcg(add.c + i, __ldcg(sum + i) + __ldcg(add.b + i)); });
  }
}

std::size_t offset_in_vector(const float* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer) / sizeof(float) % width;
}

bool can_align_all(const Add& add) {
  const std::size_t offset = offset_in_vector(add.c);
  return offset_in_vector(add.a) == offset && offset_in_vector(add.b) == offset;
}

Vectors vectors_of(const Add& add) {
  const std::size_t head = std::min(add.n, (width - offset_in_vector(add.c)) % width);
  const Add aligned = add.slice(head, (add.n - head) / width * width);
  return {aligned, static_cast<int>(head), static_cast<int>(add.n - aligned.n)};
}

}  // namespace

void add_naive(const Add& add, cudaStream_t stream) {
  one_element_each<<<blocks_for(add.n), default_block, 0, stream>>>(add);
  check_launch();
}

void add_tuned(const Add& add, cudaStream_t stream) {
  if (!can_align_all(add)) return add_naive(add, stream);
  const Vectors vectors = vectors_of(add);
  const bool with_work = add.work > 1;
  // Large blocks keep DRAM's pages open longer. Small ones spread little work over more SMs.
  const unsigned block = !with_work && add.n >= (1U << 20U) ? 1024 : default_block;
  auto* kernel = with_work ? one_vector_each<true> : one_vector_each<false>;
  kernel<<<blocks_for(vectors.pieces(), block), block, 0, stream>>>(vectors);
  check_launch();
}

void add_with_few_blocks(const Add& add, unsigned most_blocks, cudaStream_t stream) {
  if (!can_align_all(add)) return add_naive(add, stream);
  const Vectors vectors = vectors_of(add);
  const unsigned blocks = std::min(most_blocks, blocks_for(vectors.pieces()));
  striding_vectors<<<blocks, default_block, 0, stream>>>(vectors);
  check_launch();
}

void add_repeatedly(const Add& add, int times, cudaStream_t stream) {
  repeated_add<<<striding_blocks_for(add.n), default_block, 0, stream>>>(add, times);
  check_launch();
}

}  // namespace warpwatch::kernels
