// NVIDIA's libraries are opened on first use, so that the program starts on a machine without them.
#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <string>

#include "solvers/backend.hpp"

namespace plumebench::harness::user {

/// It is never closed, as what was made through it may be destroyed later.
class SharedLibrary {
 public:
  /// Opens the first of these that exists. Throws DeviceError with `needed` if none does.
  SharedLibrary(std::initializer_list<const char*> names, const std::string& needed) {
    for (const char* name : names) handle_ = handle_ != nullptr ? handle_ : dlopen(name, RTLD_NOW);
    if (handle_ == nullptr) throw DeviceError(needed + ", and " + *names.begin() + " was not found");
  }

  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw DeviceError(std::string("NVIDIA's library is too old to have ") + name);
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace plumebench::harness::user

/// A function of the library, with the type that its header declares.
#define PLUMEBENCH_FROM(library, function) (library).find<decltype(function)>(#function)
