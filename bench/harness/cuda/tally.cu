#include <cmath>
#include <mutex>

#include "cuda/device.hpp"
#include "cuda/numbers.cuh"
#include "cuda/tally.hpp"

namespace warpwatch::harness {
namespace {

// A number as the exact sum of two doubles, because one cannot hold every 64-bit integer.
struct Exact {
  double most;
  double rest = 0;
};

struct Read {
  std::size_t index;

  template <class T>
  __host__ __device__ Exact operator()(const T* data) const {
    const T value = data[index];
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
      const T rest = value & 0xffffffff;
      return {static_cast<double>(value - rest), static_cast<double>(rest)};
    } else if constexpr (std::is_arithmetic_v<T>) {
      return {static_cast<double>(value)};
    } else {
      return {static_cast<float>(value)};
    }
  }
};

__host__ __device__ Exact read(const Elements& elements, std::size_t index) {
  return with_type(elements.type, const_cast<void*>(elements.data), Read{index});
}

template <class T>
__host__ __device__ Exact read(const T* data, std::size_t index) {
  return Read{index}(data);
}

// Each side is Elements, or a pointer of a known type.
template <class Side>
__host__ __device__ Tally tally_of(const Side& actual, const Side& expected, std::size_t size,
                                   Tolerance tolerance, Stride stride) {
  Tally result;
  for (std::size_t i = stride.first; i < size; i += stride.step) {
    const Exact got = read(actual, i);
    const Exact wanted = read(expected, i);
    if (got.most == wanted.most && got.rest == wanted.rest) continue;
    const double magnitude = fabs(wanted.most + wanted.rest);
    const double error = fabs((got.most - wanted.most) + (got.rest - wanted.rest));
    // A share of an infinity would allow any error.
    const bool is_near =
        magnitude < HUGE_VAL && error <= tolerance.absolute + tolerance.relative * magnitude;
    if (!is_near && result.wrong++ == 0) result.first_wrong = i;
  }
  return result;
}

Tally tally_on_host(const Elements& actual, const Elements& expected, Tolerance tolerance) {
  if (actual.type != expected.type) return tally_of(actual, expected, actual.size, tolerance, {});
  // Several times quicker than choosing the type for each element.
  return with_type(actual.type, const_cast<void*>(actual.data), [&](const auto* got) {
    return tally_of(got, static_cast<decltype(got)>(expected.data), actual.size, tolerance, {});
  });
}

__device__ Tally gpu_tally;

__global__ void warpwatch_tally(Elements actual, Elements expected, Tolerance tolerance,
                                std::size_t first_index) {
  const Tally own = tally_of(actual, expected, actual.size, tolerance, grid_stride());
  if (own.wrong == 0) return;
  atomicAdd(&gpu_tally.wrong, own.wrong);
  atomicMin(&gpu_tally.first_wrong, first_index + own.first_wrong);
}

Elements part_of(Elements elements, std::size_t first, std::size_t size) {
  elements.data = static_cast<const char*>(elements.data) + first * elements.bytes_each;
  elements.size = std::min(size, elements.size - first);
  return elements;
}

bool is_on_current_gpu(const Elements& elements) {
  if (elements.memory != Memory::device) return false;
  cudaPointerAttributes attributes{};
  WARPWATCH_CHECK(cudaPointerGetAttributes(&attributes, elements.data));
  int ordinal = 0;
  WARPWATCH_CHECK(cudaGetDevice(&ordinal));
  return attributes.type == cudaMemoryTypeDevice && attributes.device == ordinal;
}

// Elements from elsewhere pass through a small buffer, since the case may have filled the GPU.
class Window {
 public:
  static constexpr std::size_t most_elements = 1 << 20;

  explicit Window(const Elements& elements)
      : elements_(elements),
        buffer_(is_on_current_gpu(elements) ? 0 : part_of(elements, 0, most_elements).bytes()) {}

  [[nodiscard]] std::size_t buffer_bytes() const { return buffer_.size(); }

  [[nodiscard]] Elements show(std::size_t first, std::size_t size) const {
    Elements part = part_of(elements_, first, size);
    if (buffer_bytes() == 0) return part;
    WARPWATCH_CHECK(cudaMemcpy(buffer_, part.data, part.bytes(), cudaMemcpyDefault));
    part.data = buffer_.data();
    return part;
  }

 private:
  Elements elements_;
  DeviceArray<char> buffer_;
};

// Returns the bytes of device memory that it has allocated and freed.
std::size_t add_to_gpu_tally(const Elements& actual, const Elements& expected,
                             Tolerance tolerance) {
  const Window got(actual);
  const Window wanted(expected);
  const std::size_t buffer_bytes = got.buffer_bytes() + wanted.buffer_bytes();
  const std::size_t step = buffer_bytes > 0 ? Window::most_elements : actual.size;
  for (std::size_t first = 0; first < actual.size; first += step) {
    const Elements got_part = got.show(first, step);
    const Elements wanted_part = wanted.show(first, step);
    warpwatch_tally<<<striding_grid(got_part.size), striding_block>>>(got_part, wanted_part,
                                                                      tolerance, first);
    check_launch();
  }
  WARPWATCH_CHECK(cudaDeviceSynchronize());
  return buffer_bytes;
}

}  // namespace

Tally tally(const Elements& actual, const Elements& expected, Tolerance tolerance) {
  if (actual.size == 0 || (actual.memory != Memory::device && expected.memory != Memory::device)) {
    return tally_on_host(actual, expected, tolerance);
  }
  static std::mutex gpu_tally_mutex;
  const std::scoped_lock lock(gpu_tally_mutex);
  Tally result;
  WARPWATCH_CHECK(cudaDeviceSynchronize());
  WARPWATCH_CHECK(cudaMemcpyToSymbol(gpu_tally, &result, sizeof result));
  wait_for_wiping(static_cast<double>(add_to_gpu_tally(actual, expected, tolerance)));
  WARPWATCH_CHECK(cudaMemcpyFromSymbol(&result, gpu_tally, sizeof result));
  return result;
}

std::vector<long double> values_of(const Elements& elements, std::size_t first, std::size_t step) {
  Elements from = part_of(elements, first, elements.size);
  std::vector<long double> values((from.size + step - 1) / step);
  const std::size_t each = from.bytes_each;
  const HostArray<char> copy(values.size() * each);
  if (from.memory == Memory::device && !values.empty()) {
    const std::size_t pitch = values.size() > 1 ? step * each : each;
    WARPWATCH_CHECK(
        cudaMemcpy2D(copy, each, from.data, pitch, each, values.size(), cudaMemcpyDefault));
    from.data = copy.data();
    step = 1;
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto [most, rest] = read(from, i * step);
    values[i] = static_cast<long double>(most) + rest;
  }
  return values;
}

}  // namespace warpwatch::harness
