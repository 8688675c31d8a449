// A user's CUDA source through NVRTC, which needs no card.
#pragma once

#include "harness/user_kernel/kernel.hpp"

namespace plumebench::harness::user {

struct CudaProgram {
  std::string cubin;
  /// The kernel's name in it.
  std::string symbol;
  /// Each argument is one store and one variable.
  Interface interface;
};

/// `architecture` is such as 90. Throws CompileError, InputError, or DeviceError if NVRTC is missing.
CudaProgram compile_with_nvrtc(const Source& source, std::string entry, int architecture);

}  // namespace plumebench::harness::user
