cmake_minimum_required(VERSION 4.4)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "CUDA architectures")
project(example LANGUAGES CXX CUDA)

set(WARPWATCH_GIT_URL "" CACHE STRING "Fetch warpwatch from here, in place of an installed one")
if(WARPWATCH_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(warpwatch GIT_REPOSITORY ${WARPWATCH_GIT_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(warpwatch)
else()
  find_package(warpwatch REQUIRED)
  include(${warpwatch_DIR}/architectures.cmake)
endif()
# So that `native` also builds with no working GPU, or with one that is newer than the toolkit.
warpwatch_resolve_native_architectures()

add_executable(saxpy-bench saxpy.cu)
target_link_libraries(saxpy-bench PRIVATE warpwatch::warpwatch)

find_package(CUDAToolkit REQUIRED)
add_executable(kernels-bench bench/gemm.cu bench/layer_norm.cu bench/softmax.cu)
target_link_libraries(kernels-bench PRIVATE warpwatch::warpwatch CUDA::cublas)
