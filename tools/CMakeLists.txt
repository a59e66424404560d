# bin/warpwatch, bin/compare.py and the `report` target.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

function(list_missing_packages python result)
  if(WARPWATCH_BUILD_TESTS)
    set(extras test)
  endif()
  execute_process(
    COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/cmake/missing_packages.py
            ${PROJECT_SOURCE_DIR}/pyproject.toml ${extras}
    OUTPUT_VARIABLE missing OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${missing}" PARENT_SCOPE)
endfunction()

function(run_to_set_up_python)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Cannot install ${missing}. Install them for ${Python3_EXECUTABLE}, or "
                        "build the binary alone with -DWARPWATCH_BUILD_TOOLS=OFF.")
  endif()
endfunction()

set(python ${Python3_EXECUTABLE})
list_missing_packages(${python} missing)
if(missing)
  set(venv ${PROJECT_BINARY_DIR}/venv)
  set(python ${venv}/bin/python)
  if(NOT EXISTS ${venv}/bin/pip)
    run_to_set_up_python(${Python3_EXECUTABLE} -m venv ${venv})
  endif()
  list_missing_packages(${python} missing)
  if(missing)
    message(STATUS "Installing ${missing} into ${venv}")
    run_to_set_up_python(${python} -m pip install --quiet --disable-pip-version-check ${missing})
  endif()
endif()
set(WARPWATCH_PYTHON ${python} PARENT_SCOPE)

configure_file(cmake/warpwatch.in ${PROJECT_BINARY_DIR}/bin/warpwatch @ONLY)

set(WARPWATCH_COMPARE_URL https://github.com/google/benchmark/archive/v1.9.5.tar.gz CACHE STRING
    "Google Benchmark 1.9.5's source archive, for compare.py: a mirror or a file:// URL will do")
set(tool_folders "")
if(benchmark_SOURCE_DIR)
  list(APPEND tool_folders ${benchmark_SOURCE_DIR}/tools)
endif()
cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST environment_prefixes)
foreach(prefix IN LISTS CMAKE_PREFIX_PATH environment_prefixes CMAKE_SYSTEM_PREFIX_PATH)
  # Where Google Benchmark installs its tools, and where Debian does.
  list(APPEND tool_folders ${prefix}/share/googlebenchmark/tools ${prefix}/share/benchmark)
endforeach()
include(cmake/compare_py.cmake)
add_compare_py(PYTHON ${python} FOLDERS ${tool_folders} URL ${WARPWATCH_COMPARE_URL} SECONDS 10
               SHA256 9631341c82bac4a288bef951f8b26b41f69021794184ece969f8473977eaa340)

add_custom_target(report
  COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:warpwatch-bench>
          -DWARPWATCH=${PROJECT_BINARY_DIR}/bin/warpwatch -DFOLDER=${PROJECT_BINARY_DIR}/report
          -DRECORDED=${PROJECT_SOURCE_DIR}/results/h100 -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/report.cmake
  DEPENDS warpwatch-bench USES_TERMINAL VERBATIM)
