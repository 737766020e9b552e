#pragma once

#include "base/error.hpp"

#include <dlfcn.h>

namespace primtune {

// A library loaded at run time. It is never unloaded: CUDA's libraries keep threads and exit handlers of their own.
class SharedLibrary {
public:
  explicit SharedLibrary(const std::string& name) : name_(name), handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) {
      throw missing("cannot load {}", dlerror());
    }
  }

  [[nodiscard]] bool has(const char* symbol) const { return dlsym(handle_, symbol) != nullptr; }

  template <class Function> Function* find(const char* symbol) const {
    void* address = dlsym(handle_, symbol);
    if (address == nullptr) {
      throw missing("{} lacks {}; it may be too old", name_, symbol);
    }
    return reinterpret_cast<Function*>(address);
  }

private:
  std::string name_;
  void* handle_;
};

} // namespace primtune

// The function that the header declares as NAME, after the header's own renaming (cuMemAlloc is cuMemAlloc_v2).
#define PRIMTUNE_QUOTE(NAME) #NAME
#define PRIMTUNE_FIND(LIBRARY, NAME) (LIBRARY).find<decltype(NAME)>(PRIMTUNE_QUOTE(NAME))
