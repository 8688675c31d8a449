// The CUDA back end, on the runtime's first device. This header needs no CUDA header.
#pragma once

#include <memory>

#include "solvers/backend.hpp"
#include "solvers/device_info.hpp"

namespace plumebench::cuda {

/// Throws DeviceError, with the reason, if there is no driver or no card that the build's kernels run on.
DeviceInfo device_info();

std::unique_ptr<Backend> make_backend(Kernels kernels);

}  // namespace plumebench::cuda
