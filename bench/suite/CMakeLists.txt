# Everything but the families' own files, so that the tests can link it too.
add_library(warpwatch_suite_helpers STATIC
  checked_kernels/chain.cpp checked_kernels/known_kernel.cpp checked_kernels/operands.cpp
  checked_kernels/spinners.cpp checked_kernels/verify.cpp launch/cold_start.cpp launch/while_graph.cpp
  speedup/stager.cpp)
target_include_directories(warpwatch_suite_helpers PUBLIC ..)
target_link_libraries(warpwatch_suite_helpers
  PUBLIC warpwatch_kernels warpwatch_device_launch warpwatch::warpwatch)
target_precompile_headers(warpwatch_suite_helpers PRIVATE ${standard_headers})
warpwatch_check_includes(warpwatch_suite_helpers ${CMAKE_CURRENT_SOURCE_DIR} "kernels;suite")

# The families run in this order.
add_executable(warpwatch-bench main.cpp
  speedup/speedup.cpp events.cpp sync.cpp streams/streams.cpp streams/copies.cpp launch/launch.cpp
  graphs.cpp)
target_link_libraries(warpwatch-bench PRIVATE warpwatch_suite_helpers)
target_precompile_headers(warpwatch-bench REUSE_FROM warpwatch_suite_helpers)
install(TARGETS warpwatch-bench)
