// Errors and handles of the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <type_traits>

#include "solvers/backend.hpp"

namespace plumebench::cuda {

/// Throws DeviceError, saying what was being done.
inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or a later call would report it again
  throw DeviceError(std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status));
}

template <auto destroy>
struct Destroyer {
  void operator()(auto* handle) const { destroy(handle); }
};

template <class Pointer, auto destroy>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Destroyer<destroy>>;

using Stream = Handle<cudaStream_t, cudaStreamDestroy>;
using Event = Handle<cudaEvent_t, cudaEventDestroy>;

/// Makes a handle with a function that takes its address first.
template <class Owner>
Owner create(const char* doing, auto make, const auto&... arguments) {
  typename Owner::pointer handle = nullptr;
  check(make(&handle, arguments...), doing);
  return Owner(handle);
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "asking for the device");
  check(cudaDeviceGetAttribute(&value, attribute, device), "asking for a limit of the device");
  return value;
}

inline std::size_t free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return free;
}

}  // namespace plumebench::cuda
