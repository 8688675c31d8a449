// NVRTC takes only device code, and a real .cu file also launches its kernels.
#pragma once

#include "harness/user_kernel/source.hpp"

namespace plumebench::harness::user {

/// The source's lines, with host functions and the headers that only they need left blank. `toolkit` has CUDA's
/// headers.
std::vector<Source::Line> device_code(const Source& source, const std::filesystem::path& toolkit);

}  // namespace plumebench::harness::user
