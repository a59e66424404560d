# Configures SOURCE in WORK, with FLAGS, where nvidia-smi lists a GPU and CUDA finds none.
cmake_minimum_required(VERSION 4.4)

file(REMOVE_RECURSE ${WORK})
file(WRITE ${WORK}/bin/nvidia-smi "#!/bin/sh\necho 'GPU 0: NVIDIA H100'\n")
file(CHMOD ${WORK}/bin/nvidia-smi PERMISSIONS OWNER_READ OWNER_EXECUTE)
set(ENV{PATH} "${WORK}/bin:$ENV{PATH}")
set(ENV{CUDA_VISIBLE_DEVICES} -1)
unset(ENV{CUDAARCHS})

function(expect_ptx architecture)
  execute_process(
    COMMAND ${CMAKE_COMMAND} -S ${SOURCE} -B ${WORK}/build -DWARPWATCH_BUILD_SUITE=OFF ${FLAGS} ${ARGN}
    COMMAND_ERROR_IS_FATAL ANY)
  file(STRINGS ${WORK}/build/compile_commands.json commands REGEX "code=\\[compute_${architecture}")
  if(NOT commands)
    message(FATAL_ERROR "With '${ARGN}', there is no PTX for ${architecture}")
  endif()
endfunction()

expect_ptx(75)
file(STRINGS ${WORK}/build/CMakeCache.txt cached REGEX "^CMAKE_CUDA_ARCHITECTURES:")
if(cached)
  message(FATAL_ERROR "The choice stays in the cache: ${cached}")
endif()
expect_ptx(75 -DCMAKE_CUDA_ARCHITECTURES=native)
expect_ptx(86 -DCMAKE_CUDA_ARCHITECTURES=86)
file(REMOVE_RECURSE ${WORK})
