// The kernel gate: each pass that a case launches, against the reference doing the same work on the same inputs.
#pragma once

#include <cstdint>
#include <string>

#include "solvers/backend.hpp"

namespace plumebench::harness {

struct GateOptions {
  std::uint64_t seed = 1;
  /// The driver makes the halves: the bias toward zero is reported and not judged.
  bool native_rounding = false;
};

struct GateResult {
  /// Names the pass, the field and the cell. Empty if every pass was right.
  std::string failure;
  /// The worst error of any pass, relative to its field's largest magnitude.
  double kernel_error = 0;
  /// The worst mean error toward zero of a pass that stores halves once, in ulps.
  double rounding_bias = 0;
  int passes_checked = 0;
  /// The largest part of an allowance for arithmetic that any value used. Over 1 fails.
  double allowance_used = 0;
};

/// Runs `program` from the fields' present contents, checking each distinct pass on them and on a seeded rough state.
/// If it passes, the fields end as running the program would have left them. Throws TooLarge if the host cannot hold
/// the reference's copy of a pass.
GateResult check_program(Backend& backend, const Program& program, const GateOptions& options);

}  // namespace plumebench::harness
