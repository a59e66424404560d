cmake_minimum_required(VERSION 4.4)

# The CUDA language is enabled below, once the architectures have a default.
project(warpwatch VERSION 0.2.0 LANGUAGES CXX)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "warpwatch needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Set CXX to a newer one, and configure in an empty folder.")
endif()

include(CMakeDependentOption)
include(FetchContent)
include(GNUInstallDirs)

option(WARPWATCH_BUILD_SUITE "Build warpwatch-bench" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(WARPWATCH_BUILD_TOOLS "Set up the Python commands in bin/" ON
                       WARPWATCH_BUILD_SUITE OFF)
cmake_dependent_option(WARPWATCH_BUILD_TESTS "Build the tests" OFF WARPWATCH_BUILD_TOOLS OFF)
cmake_dependent_option(WARPWATCH_BUILD_PEERS "Build the comparison with other tools" OFF
                       WARPWATCH_BUILD_TOOLS OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES native)
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12.4 REQUIRED)
include(bench/harness/cuda/architectures.cmake)
warpwatch_resolve_native_architectures()
if(PROJECT_IS_TOP_LEVEL)
  install(FILES bench/harness/cuda/architectures.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/warpwatch)
endif()

if(NOT TARGET benchmark::benchmark)
  find_package(benchmark 1.7.1 QUIET GLOBAL)
endif()
if(NOT TARGET benchmark::benchmark)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  FetchContent_Declare(benchmark GIT_REPOSITORY https://github.com/google/benchmark.git
                       GIT_TAG v1.9.5 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(benchmark)
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CUDA_STANDARD 20)  # the newest that nvcc knows before 13.3
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
endif()

# Precompiled, because reading them takes about as long as the rest of a usual file.
set(standard_headers <algorithm> <chrono> <cmath> <filesystem> <format> <functional> <map> <optional>
                     <set> <sstream> <string> <thread> <vector>)

add_subdirectory(bench/harness)
if(WARPWATCH_BUILD_SUITE)
  find_package(Threads REQUIRED)
  add_subdirectory(kernels)
  add_subdirectory(bench/suite)
endif()
if(WARPWATCH_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(WARPWATCH_BUILD_PEERS)
  add_subdirectory(bench/peers)
endif()
if(WARPWATCH_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
