add_library(warpwatch_kernels STATIC
  add/add.cu add/add_cpu.cpp add/add_cub.cu add/counted_add.cu
  chain/chain.cu chain/chain_loop.cu chain/chain_persistent.cu
  spin/exact_spin.cu spin/spin.cu inputs.cu team.cpp)

# Launching from the device needs relocatable code, which would slow the other kernels.
add_library(warpwatch_device_launch STATIC device_launch/device_launch.cu)
set_target_properties(warpwatch_device_launch PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)

foreach(library warpwatch_kernels warpwatch_device_launch)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${library} PUBLIC CUDA::cudart_static)
endforeach()
# INTERFACE, so that the kernels compile without waiting for the library.
target_link_libraries(warpwatch_kernels PUBLIC Threads::Threads INTERFACE warpwatch::warpwatch)
warpwatch_check_includes(warpwatch_kernels ${CMAKE_CURRENT_SOURCE_DIR} kernels)

# The CPU baselines stay vectorised in every optimised build, and fuse no multiply-add by themselves,
# so that they match the GPU bit for bit.
set_source_files_properties(add/add_cpu.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O3>;-ffp-contract=off")
