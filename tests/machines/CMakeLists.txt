# Programs and tests for machines other than the one at hand.
add_executable(machine-tests facts_test.cpp suite_test.cpp)
target_include_directories(machine-tests PRIVATE ${PROJECT_SOURCE_DIR}/bench/harness)
# GoogleTest comes first, so that its main() is the one taken.
target_link_libraries(machine-tests PRIVATE GTest::gtest_main warpwatch_suite_helpers)
add_test(NAME machines COMMAND machine-tests)

add_test(NAME architectures
         COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/architectures_test.cmake)

# The project is configured again, with this build's compilers and packages.
set(same_tools "")
foreach(name CMAKE_CXX_COMPILER CMAKE_CUDA_COMPILER CMAKE_CUDA_HOST_COMPILER benchmark_DIR)
  if(${name})
    list(APPEND same_tools -D${name}=${${name}})
  endif()
endforeach()
if(benchmark_SOURCE_DIR)
  list(APPEND same_tools -DFETCHCONTENT_SOURCE_DIR_BENCHMARK=${benchmark_SOURCE_DIR})
endif()
add_test(NAME configures_where_only_nvidia_smi_works
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/no-cuda
                 "-DFLAGS=${same_tools}" -P ${CMAKE_CURRENT_SOURCE_DIR}/configure_test.cmake)

# The rest are programs that the tests in cli/ run.
add_executable(locale-main locale_main.cpp)
target_link_libraries(locale-main PRIVATE warpwatch::warpwatch)

# Sources that a program compiles itself are linked in place of the libraries' copies.
add_executable(owned-reporter locale_main.cpp owned_reporter.cpp)
target_include_directories(owned-reporter PRIVATE ${PROJECT_SOURCE_DIR}/bench/harness)
target_link_libraries(owned-reporter PRIVATE warpwatch::warpwatch)

add_executable(coarse-timer-cases
  ${PROJECT_SOURCE_DIR}/bench/suite/events.cpp ${PROJECT_SOURCE_DIR}/kernels/spin/exact_spin.cu)
target_compile_definitions(coarse-timer-cases PRIVATE WARPWATCH_TIMER_TICK_NS=1024)
target_link_libraries(coarse-timer-cases PRIVATE warpwatch_suite_helpers)

if(TARGET CUDA::cupti)
  add_executable(known-kernels-by-cupti known_kernels_by_cupti.cpp)
  target_link_libraries(known-kernels-by-cupti PRIVATE warpwatch_suite_helpers CUDA::cupti)
endif()
