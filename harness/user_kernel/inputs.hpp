// The seeded fields that a kernel is run on.
#pragma once

#include "harness/user_kernel/stage.hpp"

namespace plumebench::harness::user {

/// A quantity's values lie within `spread` of `centre`.
struct Range {
  double centre = 0;
  double spread = 1;
};

struct Inputs {
  Int3 cells = {};
  /// Those that the task has. Every value is a half, so all formats store the same numbers.
  Arrays arrays;
  std::map<Quantity, Range> ranges;
};

/// Noise, sized so that each term of the stage counts about as much as the others. `calm` inputs vary little, which
/// shows a wrong factor that the texture unit's error on noise would hide.
Inputs make_inputs(const Task& task, const Int3& cells, bool calm);

}  // namespace plumebench::harness::user
