// The oracle: every pass as plain fp64 loops, sharing no kernel code with the GPUs.
#pragma once

#include <memory>

#include "solvers/backend.hpp"

namespace plumebench::reference {

/// It keeps every field in fp64 and always samples exactly. It asks for no fused pass, but can run any of them, so that
/// a GPU's pass can be replayed on it.
std::unique_ptr<Backend> make_backend();

class Memory;
/// The same on fields that the caller can reach without a copy.
std::unique_ptr<Backend> make_backend(std::shared_ptr<Memory> memory);

}  // namespace plumebench::reference
