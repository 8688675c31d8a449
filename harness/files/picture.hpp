// A picture of the smoke.
#pragma once

#include <filesystem>

#include "solvers/scenario.hpp"

namespace plumebench::harness {

/// A PNG of the density, or of the dyes if the flow carries them, with y up. A 3D flow is seen along z, like an X-ray.
void write_picture(const std::filesystem::path& path, const FlowState& flow);

}  // namespace plumebench::harness
