// What `check` says before it has been told the roles.
#pragma once

#include "harness/user_kernel/job.hpp"

namespace plumebench::harness::user {

/// A table of the kernel's variables, and a `--bind` guessed from their names, with `?` where there is no guess.
std::string propose_bindings(Stage stage, int dimensions, const Interface& interface, const Source& source);

}  // namespace plumebench::harness::user
