// Runs a bound kernel: first on small odd grids, and only then under the timer, beside our own.
#pragma once

#include "harness/measure/timing.hpp"
#include "harness/user_kernel/verdict.hpp"

namespace plumebench::harness::user {

struct Examination {
  const Job& job;
  Kernel& kernel;
  /// For one launch, or one timed batch.
  int timeout_s = 0;
  /// Empty for no dump.
  std::filesystem::path dump;

  struct Finding {
    /// Its reason is empty for a pass.
    Failure failure;
    Verdict::Sample worst;
    double error = 0;
    std::size_t left_out = 0;
  };

  /// No axis is a multiple of a likely group, and each is the longest in one of them.
  [[nodiscard]] std::vector<Int3> odd_grids() const;
  /// On each kind of input, and each colour. A fault of the kernel is a failure too.
  [[nodiscard]] Finding check(const Int3& cells) const;
  [[nodiscard]] Timing time(const Int3& cells, const TimingPlan& plan) const;
};

/// One of our kernels on the same stage, with the time and bytes for the work of one launch of the user's. With
/// `gated`, it is timed only if it passes the kernel gate.
Measurement measure_ours(Backend& backend, const Job& job, const Int3& cells, const TimingPlan& plan, bool gated);

}  // namespace plumebench::harness::user
