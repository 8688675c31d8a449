// A stage as this project's own passes, for the reference to define it and for our kernels to be timed on it.
#pragma once

#include "harness/user_kernel/stage.hpp"
#include "solvers/backend.hpp"

namespace plumebench::harness::user {

struct StagePlan {
  FieldSet fields;
  /// The temperature is that above ambient, and the vorticity is times the cell size.
  std::map<Quantity, Field> from;
  std::map<Quantity, Field> to;
  Passes passes;
  /// How many launches of a user's kernel the passes stand for.
  int launches = 1;
};

/// With `several_sweeps`, relaxation repeats, so that a back end can fuse it. Sides are of zero gradient, and Jacobi is
/// not weighted.
StagePlan plan_stage(const Backend& backend, const Task& task, const Int3& cells, Format format, bool several_sweeps);

}  // namespace plumebench::harness::user
