#pragma once

#include <cfloat>

#include "rows.cuh"

namespace lib {

template <class T, class Way>
__global__ void softmax_rows(const T* x, T* y, int cols) {
  const Pack<T>* in = packs_of(x, blockIdx.x, cols);
  const unsigned packs = cols / Pack<T>::size;
  float own_top = -FLT_MAX;
  float own_sum = 0;
  for (unsigned i = threadIdx.x; i < packs; i += Way::threads) {
    const Pack<T> pack = in[i];
    const float earlier_top = own_top;
    for (const T item : pack.items) own_top = fmaxf(own_top, static_cast<float>(item));
    own_sum *= __expf(earlier_top - own_top);
    for (const T item : pack.items) own_sum += __expf(static_cast<float>(item) - own_top);
  }
  const float top = Way::reduce(own_top, Max{});
  const float scale = 1 / Way::reduce(own_sum * __expf(own_top - top), Sum{});
  for (unsigned i = threadIdx.x; i < packs; i += Way::threads) {
    Pack<T> pack = in[i];
    for (T& item : pack.items) item = T(__expf(static_cast<float>(item) - top) * scale);
    packs_of(y, blockIdx.x, cols)[i] = pack;
  }
}

template <class T, class Way>
void softmax(const T* x, T* y, Extent extent, cudaStream_t stream) {
  softmax_rows<T, Way><<<extent.rows, Way::threads, 0, stream>>>(x, y, extent.cols);
}

// A thread for each row: slow, and easy to trust.
template <class T>
__global__ void plain_softmax_rows(const T* x, T* y, int cols) {
  const std::size_t first = std::size_t{blockIdx.x} * cols;
  const auto at = [&](int i) { return static_cast<float>(x[first + i]); };
  float top = -FLT_MAX;
  float sum = 0;
  for (int i = 0; i < cols; ++i) top = fmaxf(top, at(i));
  for (int i = 0; i < cols; ++i) sum += expf(at(i) - top);
  for (int i = 0; i < cols; ++i) y[first + i] = T(expf(at(i) - top) / sum);
}

template <class T>
void plain_softmax(const T* x, T* y, Extent extent, cudaStream_t stream) {
  plain_softmax_rows<<<extent.rows, 1, 0, stream>>>(x, y, extent.cols);
}

}  // namespace lib
