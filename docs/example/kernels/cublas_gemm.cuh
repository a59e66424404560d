// The same product as gemm(), by cuBLAS.
#pragma once

#include <cublas_v2.h>

#include <stdexcept>
#include <type_traits>

#include "gemm.cuh"

namespace lib {

inline void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

// One for the process, since making one takes milliseconds.
inline cublasHandle_t cublas_on(cudaStream_t stream) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check_cublas(cublasCreate(&handle));
  check_cublas(cublasSetStream(handle, stream));
  return handle;
}

template <class T>
void cublas_gemm(const T* a, const T* b, T* out, Shape shape, cudaStream_t stream) {
  cudaDataType type = CUDA_R_32F;
  if constexpr (std::is_same_v<T, __half>) type = CUDA_R_16F;
  if constexpr (std::is_same_v<T, __nv_bfloat16>) type = CUDA_R_16BF;
  const float one = 1;
  const float zero = 0;
  const auto m = static_cast<int>(shape.m);
  const auto n = static_cast<int>(shape.n);
  const auto k = static_cast<int>(shape.k);
  // cuBLAS takes matrices in columns, so it is asked for the transposed product.
  check_cublas(cublasGemmEx(cublas_on(stream), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, type, n,
                            a, type, k, &zero, out, type, n, CUBLAS_COMPUTE_32F,
                            CUBLAS_GEMM_DEFAULT));
}

}  // namespace lib
