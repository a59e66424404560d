include(layers/layers.cmake)

# What users link. It is one archive of all the rooms, so they need none of the rooms' targets.
add_library(warpwatch STATIC driver/default_main.cpp)
add_library(warpwatch::warpwatch ALIAS warpwatch)
set_target_properties(warpwatch PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(warpwatch PUBLIC cxx_std_17 cuda_std_17)
target_include_directories(warpwatch
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(warpwatch PUBLIC benchmark::benchmark CUDA::cudart_static)

# nvcc needs an older GCC, and CMake has the linker search that one's folder. Its libstdc++ lacks
# some of what we call, so the C++ compiler's own must come first.
find_library(standard_library stdc++ PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH
             NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
cmake_path(GET standard_library PARENT_PATH standard_library_folder)
set(own_standard_library $<HOST_LINK:-L${standard_library_folder}>)
target_link_options(warpwatch INTERFACE ${own_standard_library})

# Adds the folder `name` as the target warpwatch_<name>. It may use the rooms added before it, and
# not the <angled> headers in the variable `headers_above`.
function(warpwatch_add_room name)
  list(TRANSFORM ARGN PREPEND ${name}/ OUTPUT_VARIABLE sources)
  list(TRANSFORM rooms PREPEND warpwatch_ OUTPUT_VARIABLE targets_below)
  set(target warpwatch_${name})
  add_library(${target} OBJECT ${sources})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON OPTIMIZE_DEPENDENCIES ON)
  target_include_directories(${target} PUBLIC . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target} PUBLIC ${targets_below} CUDA::cudart_static)
  target_link_options(${target} INTERFACE ${own_standard_library})
  # A project that names no build type would get a harness whose own overhead shows in host times.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)
  if(rooms)
    target_precompile_headers(${target} REUSE_FROM warpwatch_text)
  else()
    target_precompile_headers(${target} PRIVATE ${standard_headers})
  endif()
  target_sources(warpwatch PRIVATE $<TARGET_OBJECTS:${target}>)

  list(APPEND rooms ${name})
  set(rooms ${rooms} PARENT_SCOPE)
  warpwatch_check_includes(warpwatch ${CMAKE_CURRENT_SOURCE_DIR}/${name} "${rooms}" ${headers_above})
  warpwatch_check_links(warpwatch ${name} "${targets_below};${target}")
endfunction()

set(rooms "")
set(driver_headers "benchmark/" "warpwatch/run" "warpwatch/warpwatch")

set(headers_above ${driver_headers} "warpwatch/axis" "warpwatch/case" "warpwatch/group"
    "warpwatch/types" "c?signal")
warpwatch_add_room(text text.cpp)
warpwatch_add_room(cuda
  all_streams.cpp array.cpp compare.cpp device.cpp graph.cpp host_limits.cpp kernel_facts.cpp
  math_peak.cpp number_types.cpp power_meter.cpp process_settings.cpp random.cu tally.cu)
find_path(WARPWATCH_NVML_INCLUDE_DIR nvml.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
if(WARPWATCH_NVML_INCLUDE_DIR)
  target_include_directories(warpwatch_cuda SYSTEM PRIVATE ${WARPWATCH_NVML_INCLUDE_DIR})
else()
  message(STATUS "No nvml.h, so sustained figures will have no watts")
endif()
warpwatch_add_room(measure
  calibration.cpp clock_choice.cpp first_call.cpp gpu_watch.cpp inspection.cpp instrument_kernels.cu
  instruments.cpp l2_flush.cpp measurement.cpp probes.cpp sampler.cpp slow_calls.cpp statistics.cpp
  stopping_rule.cpp sustained.cpp testbed.cpp timing.cpp unwaited_work.cpp)

set(headers_above ${driver_headers})
warpwatch_add_room(cases
  across_passes.cpp answer.cpp axes.cpp axis_flags.cpp axis_values.cpp call_variant.cpp case.cpp
  combination.cpp group.cpp reading.cpp reference.cpp registry.cpp row.cpp runner.cpp selection.cpp
  tracer.cpp)
warpwatch_add_room(output
  chrome_trace.cpp console.cpp context.cpp csv.cpp json.cpp messages.cpp output_file.cpp outputs.cpp)

set(headers_above "")
warpwatch_add_room(driver
  google_benchmark/reporting.cpp google_benchmark/selecting.cpp help.cpp interruption.cpp options.cpp
  passes/contests.cpp passes/layout.cpp passes/passes.cpp passes/plan.cpp passes/serve.cpp
  passes/venue.cpp passes/worker.cpp processes/channel.cpp processes/fresh_process.cpp run.cpp)
target_link_libraries(warpwatch_driver PUBLIC benchmark::benchmark)

# At each build, not at configuration: the commit moves without CMake noticing.
add_custom_target(warpwatch_build_info
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -DROOT=${PROJECT_SOURCE_DIR}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/output/build_info.cmake
  BYPRODUCTS generated/output/build_info.hpp VERBATIM)
add_dependencies(warpwatch_output warpwatch_build_info)
set_source_files_properties(output/context.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated
  COMPILE_DEFINITIONS WARPWATCH_BUILD_TYPE="$<CONFIG>")

if(PROJECT_IS_TOP_LEVEL)
  include(CMakePackageConfigHelpers)
  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/warpwatch)
  write_basic_package_version_file(warpwatchConfigVersion.cmake COMPATIBILITY SameMajorVersion)
  install(TARGETS warpwatch EXPORT warpwatchTargets)
  install(EXPORT warpwatchTargets NAMESPACE warpwatch:: DESTINATION ${package_folder})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
  install(FILES warpwatchConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/warpwatchConfigVersion.cmake
          DESTINATION ${package_folder})
endif()
