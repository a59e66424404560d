find_package(GTest QUIET)
if(NOT GTest_FOUND)
  set(INSTALL_GTEST OFF)
  FetchContent_Declare(googletest GIT_REPOSITORY https://github.com/google/googletest.git
                       GIT_TAG v1.18.0 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(googletest)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(unit-tests
  unit/axes_test.cpp unit/contests_test.cpp unit/cpu_kernels_test.cpp unit/data_test.cpp
  unit/host_limits_test.cpp
  unit/math_test.cpp unit/options_test.cpp unit/passes_test.cpp unit/plan_test.cpp
  unit/random_slow_calls_test.cpp unit/row_test.cpp unit/selection_test.cpp unit/timeline_test.cpp unit/wire_test.cpp)
target_include_directories(unit-tests PRIVATE ${PROJECT_SOURCE_DIR}/bench/harness)
# GoogleTest comes first, so that its main() is the one taken.
target_link_libraries(unit-tests PRIVATE GTest::gtest_main warpwatch_suite_helpers)
add_test(NAME unit COMMAND unit-tests)

add_executable(gpu-tests gpu/add_test.cpp gpu/chain_test.cpp gpu/data_test.cpp
               gpu/late_producer.cu gpu/main.cpp)
target_link_libraries(gpu-tests PRIVATE GTest::gtest warpwatch_suite_helpers)
add_test(NAME gpu_kernels COMMAND gpu-tests)

# The measuring core, linked with nothing above it.
set(core warpwatch_text warpwatch_cuda warpwatch_measure)
add_executable(core-tests
  core/clock_choice_test.cpp core/coarse_tick_test.cpp core/gpu_state_test.cpp core/measurement_test.cpp
  core/sampling_test.cpp core/slow_calls_test.cpp)
target_link_libraries(core-tests PRIVATE GTest::gtest_main ${core})
add_test(NAME core COMMAND core-tests)

add_executable(gpu-core-tests gpu/measurement_test.cpp gpu/main.cpp ${PROJECT_SOURCE_DIR}/kernels/spin/spin.cu)
target_include_directories(gpu-core-tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(gpu-core-tests PRIVATE GTest::gtest ${core})
add_test(NAME gpu_core COMMAND gpu-core-tests)

# Users' programs, good and bad, that the tests in cli/ run.
add_executable(axis-cases programs/axis_cases.cu)
set_target_properties(axis-cases PROPERTIES CUDA_STANDARD 17)
add_executable(cpu-cases programs/cpu_cases.cpp)
add_executable(gpu-cases programs/gpu_cases.cu)
add_executable(cuda-main programs/cuda_main.cu)
add_executable(pass-cases programs/pass_cases.cpp)
add_executable(own-main programs/own_main.cpp)
add_executable(stock-main programs/stock_main.cpp)
add_executable(cpu-habits programs/cpu_habits.cpp)
add_executable(gpu-habits programs/gpu_habits.cu)
add_executable(cache-cases programs/cache_cases.cu)
add_executable(kernel-cases programs/kernel_cases.cu)
add_executable(reference-cases programs/reference_cases.cu)
set_target_properties(reference-cases PROPERTIES CUDA_STANDARD 17)
add_executable(tuning-cases programs/tuning_cases.cu)
add_executable(coarse-events programs/coarse_events.cu)
target_link_options(coarse-events PRIVATE LINKER:--wrap=cudaEventElapsedTime)
foreach(program axis-cases cache-cases coarse-events cpu-cases cpu-habits cuda-main gpu-cases gpu-habits
                kernel-cases own-main pass-cases reference-cases stock-main tuning-cases)
  target_link_libraries(${program} PRIVATE warpwatch::warpwatch)
endforeach()
find_file(cublas_header cublas_v2.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(cublas_header)
  add_executable(library-cases programs/library_cases.cu)
  add_executable(heavy-cases programs/heavy_cases.cu)
  foreach(program library-cases heavy-cases)
    target_link_libraries(${program} PRIVATE warpwatch::warpwatch CUDA::cublas)
  endforeach()
endif()

function(add_pytest name)
  add_test(NAME ${name} COMMAND ${WARPWATCH_PYTHON} -m pytest -q -rs -p no:cacheprovider ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT WARPWATCH_BUILD=${PROJECT_BINARY_DIR})
endfunction()
add_pytest(python tests/python)
add_pytest(command_line tests/cli --ignore-glob=*/test_gpu_*)
add_pytest(gpu_bodies tests/cli/test_gpu_bodies.py tests/cli/test_gpu_passes.py
           tests/cli/test_gpu_reference.py)
add_pytest(gpu_truths tests/cli/test_gpu_habits.py tests/cli/test_gpu_states.py
           tests/cli/test_gpu_kernel_facts.py tests/cli/test_gpu_tuning.py)
add_pytest(gpu_suite tests/cli/test_gpu_suite.py)

# Alone, or they would find each other on the GPU.
set_tests_properties(gpu_core gpu_kernels gpu_bodies gpu_truths gpu_suite PROPERTIES
  LABELS gpu RUN_SERIAL ON SKIP_RETURN_CODE 77)

add_subdirectory(machines)
