// Measuring the candidates that the search asks for, and confirming the best.
#pragma once

#include "harness/advise/advice.hpp"
#include "harness/advise/candidates.hpp"

namespace plumebench::harness {

struct Trials {
  /// Those with errors, and those that failed. If any meets the goal, the best has been confirmed.
  std::vector<Json> cases;
  std::size_t timed = 0;
  /// Ladders that there was no time for.
  int left_out = 0;
  /// Some case would have been the best, but its kernels were wrong.
  bool gate_failed = false;
};

/// After `time_limit_s` no further ladder is begun. Throws DeviceError.
Trials run_trials(const Candidates& candidates, const Goal& goal, const Devices& devices, double time_limit_s);

}  // namespace plumebench::harness
