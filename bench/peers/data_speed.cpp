// How long random inputs and expect_near() take, on the host's clock.
#include <cuda_fp16.h>

#include <warpwatch/warpwatch.hpp>

namespace warpwatch {
namespace {

template <class T>
std::size_t size_of(const Case& c) {
  return c.axis("bytes") / sizeof(T);
}

template <class T>
void fill(Case& c) {
  const DeviceArray<T> array(size_of<T>(c));
  c.time([&](cudaStream_t) { fill_random(array, 1); });
}

template <class T, Memory first, Memory second>
void compare(Case& c) {
  const Array<T, first> actual(size_of<T>(c));
  const Array<T, second> expected(size_of<T>(c));
  fill_random(actual, 1);
  fill_random(expected, 1);
  c.time([&](cudaStream_t) { expect_near(actual, expected, relative_tolerance(1e-3)); });
}

template <class T>
constexpr auto both_on_gpu = compare<T, Memory::device, Memory::device>;
template <class T>
constexpr auto one_on_gpu = compare<T, Memory::device, Memory::pageable>;
template <class T>
constexpr auto both_on_host = compare<T, Memory::pageable, Memory::pageable>;

WARPWATCH("study/data", "What do inputs and checks add to a case's set-up?")
    .axis("bytes", {1 << 12, 1 << 30})
    .variant("fill", WARPWATCH_TYPED(fill, float, __half), Clock::host)
    .variant("both_on_gpu", WARPWATCH_TYPED(both_on_gpu, float, __half), Clock::host)
    .variant("one_on_gpu", WARPWATCH_TYPED(one_on_gpu, float), Clock::host)
    .cpu_variant("both_on_host", WARPWATCH_TYPED(both_on_host, float));

}  // namespace
}  // namespace warpwatch
