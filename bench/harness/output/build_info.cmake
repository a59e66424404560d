# Writes build_info.hpp. A tree with no .git can name its commit in the variable WARPWATCH_COMMIT.
set(COMMIT "$ENV{WARPWATCH_COMMIT}")
if(NOT COMMIT AND EXISTS "${ROOT}/.git")
  execute_process(COMMAND git -C "${ROOT}" describe --always --dirty --exclude=*
                  OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
configure_file("${CMAKE_CURRENT_LIST_DIR}/build_info.hpp.in" generated/output/build_info.hpp @ONLY)
