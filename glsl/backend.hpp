// The GLSL 4.50 compute back end, headless through EGL. This header needs no GL header.
#pragma once

#include <memory>

#include "glsl/options.hpp"
#include "solvers/backend.hpp"
#include "solvers/device_info.hpp"

namespace plumebench::glsl {

/// An OpenGL context, current on the thread that opened it, with the shaders compiled so far. Open one at a time.
class Context;

/// Opens the card with this UUID if EGL lists it, else the first card, else a software renderer.
/// Throws DeviceError with the reason.
std::shared_ptr<Context> open_context(const std::optional<Uuid>& preferred = std::nullopt);

/// Uses the OpenGL 4.5 context that is current, such as a window's, which must outlive the result.
std::shared_ptr<Context> adopt_context();

DeviceInfo device_info(const Context& context);

/// Throws Unsupported for tuned kernels on textures, and for native rounding on buffers.
std::unique_ptr<Backend> make_backend(std::shared_ptr<Context> context, const Options& options);

}  // namespace plumebench::glsl
