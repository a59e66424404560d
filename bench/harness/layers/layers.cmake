# Makes the build fail where code uses a layer above its own. A project that fetches warpwatch skips this.

# Before `target` is built, checks the #include lines under `folder`. Further arguments name more
# <angled> headers to forbid.
function(warpwatch_check_includes target folder allowed_folders)
  if(NOT PROJECT_IS_TOP_LEVEL)
    return()
  endif()
  list(JOIN allowed_folders "|" allowed)
  set(forbidden "(bench|harness|text|measure|cases|output|driver|kernels|suite)/" ${ARGN})
  list(JOIN forbidden "|" forbidden)
  cmake_path(GET folder FILENAME name)
  add_custom_target(check_${name}_includes
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DALLOWED=${allowed} -DFORBIDDEN=${forbidden}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake
    VERBATIM)
  add_dependencies(${target} check_${name}_includes)
endfunction()

# Before `target` is built, links the object libraries with nothing else of ours, so that a call of
# anything outside them is an undefined symbol.
function(warpwatch_check_links target name object_libraries)
  if(NOT PROJECT_IS_TOP_LEVEL)
    return()
  endif()
  add_executable(check_${name}_links EXCLUDE_FROM_ALL ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/empty_main.cpp)
  set_target_properties(check_${name}_links PROPERTIES RUNTIME_OUTPUT_DIRECTORY layers)
  target_link_libraries(check_${name}_links PRIVATE ${object_libraries})
  add_dependencies(${target} check_${name}_links)
endfunction()
