set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/peers)

add_library(peer_kernels STATIC timed_kernels.cu)
target_link_libraries(peer_kernels PUBLIC warpwatch_kernels warpwatch::warpwatch)

add_executable(by-warpwatch by_warpwatch.cpp)
target_link_libraries(by-warpwatch PRIVATE peer_kernels)

add_library(kernel_records STATIC kernel_records.cpp)
target_include_directories(kernel_records INTERFACE ${PROJECT_SOURCE_DIR}/bench/harness)
target_link_libraries(kernel_records PUBLIC CUDA::cupti CUDA::cudart_static)

add_executable(by-cupti by_cupti.cpp)
target_link_libraries(by-cupti PRIVATE peer_kernels kernel_records)
set(programs warpwatch-bench by-warpwatch by-cupti)

# These two are built only on request; docs/tuning.md says how.
add_executable(data-speed EXCLUDE_FROM_ALL data_speed.cpp)
target_link_libraries(data-speed PRIVATE warpwatch::warpwatch)
if(TARGET CUDA::cublas)
  set(example ${PROJECT_SOURCE_DIR}/docs/example/bench)
  add_executable(example-by-cupti EXCLUDE_FROM_ALL
    cases_by_cupti.cpp ${example}/gemm.cu ${example}/layer_norm.cu ${example}/softmax.cu)
  target_link_libraries(example-by-cupti PRIVATE warpwatch::warpwatch kernel_records CUDA::cublas)
endif()

# NVBench's wheel, cuda-bench, carries its C++ library.
execute_process(
  COMMAND ${WARPWATCH_PYTHON} -c
          "from importlib.metadata import distribution; print(distribution('cuda-bench').locate_file('cuda/bench'))"
  OUTPUT_VARIABLE wheel OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
set(nvbench ${wheel}/cu${CUDAToolkit_VERSION_MAJOR}/nvbench)
if(EXISTS ${nvbench}/lib/libnvbench.so)
  add_executable(by-nvbench by_nvbench.cu)
  target_include_directories(by-nvbench SYSTEM PRIVATE ${nvbench}/include)
  target_link_libraries(by-nvbench PRIVATE ${nvbench}/lib/libnvbench_main.a
                        ${nvbench}/lib/libnvbench.so peer_kernels)
  # NVBench's library finds the driver's NVML when it runs.
  target_link_options(by-nvbench PRIVATE LINKER:--allow-shlib-undefined)
  list(APPEND programs by-nvbench)
else()
  message(STATUS "NVBench is left out of the comparison: pip install cuda-bench")
endif()

foreach(settings "before;30000;15000" "after;30310;15750")
  list(POP_FRONT settings name kernel_ns step_ns)
  add_executable(slowdown-${name} slowdown.cpp)
  target_compile_definitions(slowdown-${name} PRIVATE KERNEL_NS=${kernel_ns} STEP_NS=${step_ns})
  target_link_libraries(slowdown-${name} PRIVATE warpwatch_suite_helpers)
  list(APPEND programs slowdown-${name})
endforeach()

add_custom_target(peers
  COMMAND ${CMAKE_COMMAND} -E env --modify PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/tools
          ${WARPWATCH_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/compare_peers.py
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/peers DEPENDS ${programs} USES_TERMINAL VERBATIM)
