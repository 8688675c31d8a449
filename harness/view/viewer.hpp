// The live window's loop: input, a step, a picture.
#pragma once

#include <span>

#include "harness/cases/case.hpp"

namespace plumebench::harness {

/// Shows one GLSL case, or two side by side, until the window is closed. Throws DeviceError if there can be no window.
void run_viewer(std::span<const Case> cases);

}  // namespace plumebench::harness
