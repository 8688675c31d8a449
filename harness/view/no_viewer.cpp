#include "harness/view/viewer.hpp"
#include "solvers/backend.hpp"

namespace plumebench::harness {

void run_viewer(std::span<const Case> /*cases*/) {
  throw DeviceError("this build has no window: `view` needs GLFW 3.3 (libglfw3-dev) and the GLSL back end");
}

}  // namespace plumebench::harness
