// For the libraries that come with the driver. They are loaded at run time, so that the program
// starts without them.
#pragma once

#include <dlfcn.h>

namespace warpwatch::harness {

// Null if the library or the function is missing. The library stays loaded.
template <class Function>
Function* find_function(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_NOW);
  return handle != nullptr ? reinterpret_cast<Function*>(dlsym(handle, name)) : nullptr;
}

inline bool is_loaded(const char* library) {
  return dlopen(library, RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

}  // namespace warpwatch::harness
