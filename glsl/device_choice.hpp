// Which of EGL's devices to use.
#pragma once

#include <span>
#include <vector>

#include "solvers/device_info.hpp"

namespace plumebench::glsl {

/// Indices into `devices`, best first: the card with the preferred UUID, the other cards, software renderers.
std::vector<std::size_t> devices_by_preference(std::span<const DeviceInfo> devices,
                                               const std::optional<Uuid>& preferred);

}  // namespace plumebench::glsl
