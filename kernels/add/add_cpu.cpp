#include "kernels/add/add_cpu.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <warpwatch/host.hpp>

#include "kernels/inputs.hpp"
#include "kernels/team.hpp"
#include "kernels/widest_vectors.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace warpwatch::kernels {
namespace {

// Eight 512-bit vectors: enough independent chains to hide the latency of two FMA units.
constexpr std::size_t block = 128;
constexpr std::size_t cache_line = 64;

// Stores around the cache, because an ordinary store first reads the line that it overwrites. `to`
// must start a cache line.
inline void store_block_streaming(float* to, const float* from) {
#ifdef __x86_64__
#pragma GCC unroll 32
  for (std::size_t i = 0; i < block; i += 4) _mm_stream_ps(to + i, _mm_loadu_ps(from + i));
#else
  std::memcpy(to, from, block * sizeof(float));
#endif
}

// The hardware's own prefetcher stops at each 4 KiB page. A prefetch past the end is harmless.
inline void prefetch_ahead(const float* a, const float* b) {
  for (std::size_t i = 2 * block; i < 3 * block; i += cache_line / sizeof(float)) {
    __builtin_prefetch(a + i, 0, 2);
    __builtin_prefetch(b + i, 0, 2);
  }
}

void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

std::size_t elements_to_cache_line(const float* pointer) {
  return -reinterpret_cast<std::uintptr_t>(pointer) % cache_line / sizeof(float);
}

// add.n is a multiple of `block`.
WARPWATCH_WIDEST_VECTORS void add_blocks(const Add add, bool streaming) {
  const std::size_t blocks = add.n / block;
  for (std::size_t turn = 0; turn < blocks; ++turn) {
    // Taking the two halves in turns keeps twice as many of DRAM's pages in flight.
    const std::size_t first = block * (streaming ? turn / 2 + turn % 2 * ((blocks + 1) / 2) : turn);
    const float* a = add.a + first;
    const float* b = add.b + first;
    float* c = add.c + first;
    if (add.work == 1 && !streaming) {
#pragma GCC ivdep
      for (std::size_t i = 0; i < block; ++i) c[i] = a[i] + b[i];
      continue;
    }
    if (streaming) prefetch_ahead(a, b);
    alignas(cache_line) std::array<float, block> x;
    for (std::size_t i = 0; i < block; ++i) x[i] = a[i] + b[i];
    for (int step = 1; step < add.work; ++step) {
      for (std::size_t i = 0; i < block; ++i) x[i] = std::fma(x[i], decay, b[i]);
    }
    if (streaming) {
      store_block_streaming(c, x.data());
    } else {
      for (std::size_t i = 0; i < block; ++i) c[i] = x[i];
    }
  }
}

// Fewer elements than a block.
void add_padded(const Add& add) {
  if (add.n == 0) return;
  std::array<float, block> a{};
  std::array<float, block> b{};
  std::copy_n(add.a, add.n, a.data());
  std::copy_n(add.b, add.n, b.data());
  add_blocks({a.data(), b.data(), a.data(), block, add.work}, false);
  std::copy_n(a.data(), add.n, add.c);
}

void add_range(const Add& add, bool streaming) {
  const Add head = add.slice(0, streaming ? elements_to_cache_line(add.c) : 0);
  const Add body = add.slice(head.n, (add.n - head.n) / block * block);
  add_padded(head);
  add_blocks(body, streaming);
  add_padded(add.slice(head.n + body.n, block));
  if (streaming) finish_streaming();
}

bool outgrows_cache(const Add& add) {
  static const auto cache_bytes = std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), 8L << 20);
  return 3 * add.array_bytes() > static_cast<std::size_t>(cache_bytes);
}

}  // namespace

void add_serial(const Add& add) { add_range(add, false); }

int cpu_threads_for(const Add& add) {
  constexpr double operations_worth_a_thread = 150'000;
  // An element's loads and its store cost about as much as 10 operations.
  const double operations = static_cast<double>(add.n) * (add.work + 10.0);
  return static_cast<int>(
      std::clamp<double>(operations / operations_worth_a_thread, 1, usable_cores()));
}

void add_parallel(const Add& add, Team& team) {
  if (outgrows_cache(add)) {
    team.share(add.n, 1 << 17, [&](std::size_t first, std::size_t count) {
      add_range(add.slice(first, count), true);
    });
    return;
  }
  // Each thread always gets the same piece, which therefore stays in its core's cache.
  const std::size_t piece = (add.n + team.size() * block - 1) / (team.size() * block) * block;
  team.run([&](int part) { add_range(add.slice(part * piece, piece), false); });
}

WARPWATCH_WIDEST_VECTORS void add_reference(float* sum, std::size_t first, std::size_t count,
                                            int work) {
  std::array<float, 1024> b{};
  for (std::size_t done = 0; done < count; done += b.size()) {
    const std::size_t size = std::min(b.size(), count - done);
    float* x = sum + done;
    for (std::size_t i = 0; i < size; ++i) {
      b[i] = input_at(Input::b, first + done + i);
      x[i] = input_at(Input::a, first + done + i) + b[i];
    }
    for (int step = 1; step < work; ++step) {
      for (std::size_t i = 0; i < size; ++i) x[i] = std::fma(x[i], decay, b[i]);
    }
  }
}

void copy_streaming(float* to, const float* from, std::size_t n) {
  std::size_t done = std::min(n, elements_to_cache_line(to));
  std::copy_n(from, done, to);
  for (; done + block <= n; done += block) store_block_streaming(to + done, from + done);
  std::copy_n(from + done, n - done, to + done);
  finish_streaming();
}

}  // namespace warpwatch::kernels
