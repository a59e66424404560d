# Fails if a source under FOLDER includes what its layer may not use: a "quoted" header that is in
# none of the ALLOWED folders, or an <angled> one that matches FORBIDDEN. Both are regular expressions.
file(GLOB_RECURSE sources "${FOLDER}/*.cpp" "${FOLDER}/*.hpp" "${FOLDER}/*.cu" "${FOLDER}/*.cuh")
foreach(source IN LISTS sources)
  file(STRINGS "${source}" includes REGEX "^[ \t]*#[ \t]*include")
  foreach(line IN LISTS includes)
    string(REGEX MATCH "[\"<][^\">]*[\">]" header "${line}")
    if(header MATCHES "^.(${ALLOWED})/" AND NOT header MATCHES "\\.\\./")
      continue()
    endif()
    if(header MATCHES "^\"|\\.\\./|^<(${FORBIDDEN})")
      string(REPLACE "|" "/, " folders "${ALLOWED}/")
      message(SEND_ERROR "${source} may not include ${header}. Of this project's headers, it may use "
                         "${folders} and the public ones of its layer. See docs/architecture.md.")
    endif()
  endforeach()
endforeach()
