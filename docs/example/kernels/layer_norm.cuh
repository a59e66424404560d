#pragma once

#include "rows.cuh"

namespace lib {

constexpr float epsilon = 1e-5F;

template <class T, class Way>
__global__ void layer_norm_rows(const T* x, const T* weights, T* y, int cols) {
  const Pack<T>* in = packs_of(x, blockIdx.x, cols);
  const unsigned packs = cols / Pack<T>::size;
  float sum = 0;
  float squares = 0;
  for (unsigned i = threadIdx.x; i < packs; i += Way::threads) {
    const Pack<T> pack = in[i];
    for (const T item : pack.items) {
      sum += static_cast<float>(item);
      squares += static_cast<float>(item) * static_cast<float>(item);
    }
  }
  const auto count = static_cast<float>(cols);
  const float mean = Way::reduce(sum, Sum{}) / count;
  const float scale = rsqrtf(Way::reduce(squares, Sum{}) / count - mean * mean + epsilon);
  for (unsigned i = threadIdx.x; i < packs; i += Way::threads) {
    Pack<T> pack = in[i];
    const Pack<T> weight = packs_of(weights, 0, cols)[i];
    for (int j = 0; j < Pack<T>::size; ++j) {
      const float normal = (static_cast<float>(pack.items[j]) - mean) * scale;
      pack.items[j] = T(normal * static_cast<float>(weight.items[j]));
    }
    packs_of(y, blockIdx.x, cols)[i] = pack;
  }
}

template <class T, class Way>
void layer_norm(const T* x, const T* weights, T* y, Extent extent, cudaStream_t stream) {
  layer_norm_rows<T, Way><<<extent.rows, Way::threads, 0, stream>>>(x, weights, y, extent.cols);
}

// A thread for each row: slow, and easy to trust.
template <class T>
__global__ void plain_layer_norm_rows(const T* x, const T* weights, T* y, int cols) {
  const std::size_t first = std::size_t{blockIdx.x} * cols;
  const auto at = [&](int i) { return static_cast<float>(x[first + i]); };
  const auto count = static_cast<float>(cols);
  float mean = 0;
  float variance = 0;
  for (int i = 0; i < cols; ++i) mean += at(i) / count;
  for (int i = 0; i < cols; ++i) variance += (at(i) - mean) * (at(i) - mean) / count;
  const float scale = rsqrtf(variance + epsilon);
  for (int i = 0; i < cols; ++i) {
    y[first + i] = T((at(i) - mean) * scale * static_cast<float>(weights[i]));
  }
}

template <class T>
void plain_layer_norm(const T* x, const T* weights, T* y, Extent extent, cudaStream_t stream) {
  plain_layer_norm_rows<<<extent.rows, 1, 0, stream>>>(x, weights, y, extent.cols);
}

}  // namespace lib
