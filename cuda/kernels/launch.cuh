// Launching a kernel, and choosing its instance from run-time values.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <utility>

#include "cuda/passes.hpp"

#define DEVICE __device__ __forceinline__

namespace plumebench::cuda {

constexpr int kWarp = 32;
constexpr unsigned kWholeWarp = ~0U;

/// The last parameter of every kernel. A kernel may start while the one before it still runs, so it awaits its turn
/// before it touches a field.
struct Turn {
  const bool* condition;

  /// False if the kernel is to do nothing.
  [[nodiscard]] DEVICE bool await() const {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    return condition == nullptr || *condition;
  }
};

struct LaunchShape {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes = 0;
};

/// A block gets over 48 KiB only on request. The limit belongs to the kernel, which other launches may share.
template <class Arguments>
void allow_shared_memory(void (*kernel)(Arguments, Turn), std::size_t bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)),
        "asking for shared memory");
}

template <class Arguments>
Launch launch_of(Device& device, void (*kernel)(Arguments, Turn), const LaunchShape& shape,
                 const Arguments& arguments) {
  return [=, &device] {
    cudaLaunchAttribute overlap{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const bool overlaps = std::exchange(device.follows_kernel, true) && device.overlaps_launches;
    const cudaLaunchConfig_t config{shape.blocks,        shape.threads, shape.shared_bytes,
                                    device.stream.get(), &overlap,      overlaps ? 1U : 0U};
    check(cudaLaunchKernelEx(&config, kernel, arguments, Turn{device.condition}), "launching a kernel");
  };
}

/// Calls `make` with the option that equals `value`, as a compile-time constant.
template <auto First, auto... Others, class Make>
Launch with_constant(decltype(First) value, const Make& make) {
  if (value == First) return make(std::integral_constant<decltype(First), First>{});
  if constexpr (sizeof...(Others) > 0) return with_constant<Others...>(value, make);
  throw Unsupported("no CUDA kernel was compiled for this pass");
}

/// Calls `make` with a value of the field's stored type.
template <class Make>
Launch with_stored_type(const Field& field, const Make& make) {
  return field.format == Format::fp16 ? make(__half{}) : make(float{});
}

/// Calls `make<Dim, T>()` for the grid's dimensions and the field's stored type.
template <class Make>
Launch with_storage(const Grid& grid, const Field& field, const Make& make) {
  return with_stored_type(field, [&](auto stored) {
    using T = decltype(stored);
    return grid.dimensions == 2 ? make.template operator()<2, T>() : make.template operator()<3, T>();
  });
}

}  // namespace plumebench::cuda
