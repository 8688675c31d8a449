// Takes a case through its checks, and times it only if it passes them.
#pragma once

#include "harness/measure/developed_flow.hpp"
#include "harness/measure/measurement.hpp"
#include "solvers/pressure_problem.hpp"

namespace plumebench::harness {

struct BenchOptions {
  bool stages = false;
  /// Empty for no dump.
  std::filesystem::path dump;
  /// Of a step. Only a search that gates its answer may leave the kernel gate out.
  bool gate = true;
  bool drift = false;
};

/// The gate's copies of a step on a larger grid would take over 100 GiB of the host's memory.
constexpr std::size_t kMostGatedCells = std::size_t{1} << 29;

/// Keeps what consecutive cases share: the developed flow, or the right-hand side.
class Bench {
 public:
  Bench(const Devices& devices, const ProgressLine& progress, std::size_t most_gated_cells = kMostGatedCells)
      : devices_(devices), progress_(progress), flows_(devices), most_gated_cells_(most_gated_cells) {}

  /// A case that fails, does not fit or cannot be done comes back with that status and the reason.
  Measurement measure(const Case& c, const BenchOptions& options);

  /// Only times a case, which another process has checked.
  Measurement sample(const Case& c);

  FlowCache& flows() { return flows_.cache(); }
  void keep_released_flows() { flows_.keep_released(); }

 private:
  struct RightHandSide {
    /// The problem and the hash: each makes the values compatible in its own way.
    std::string workload;
    Int3 cells = {};
    std::vector<double> values;
    double mean_removed = 0;
    std::optional<Geometry> geometry;
  };

  Measurement guarded(const Case& c, const std::function<Measurement()>& work) const;
  /// A step's case on the grid where its flow is developed and its kernels are gated: its own, unless that is too
  /// large.
  [[nodiscard]] Case gated_twin(const Case& c) const;
  /// Throws TooLarge or Unsupported before any time goes into the flow.
  void require_room_for_step(const Case& c, bool dumps = false);
  Measurement sample_step(const Case& c);
  Measurement sample_solve(const Case& c);
  Measurement measure_step(const Case& c, const BenchOptions& options);
  Measurement measure_solve(const Case& c, const BenchOptions& options);
  [[nodiscard]] bool holds_rhs(const Case& c) const;
  void prepare_rhs(const Case& c, const Operator& op);

  const Devices& devices_;
  const ProgressLine& progress_;
  DevelopedFlows flows_;
  std::size_t most_gated_cells_;
  RightHandSide rhs_;
};

/// Throws TooLarge unless the host has room for this many fp64 arrays of the case's grid: the harness's own `copies`,
/// and the back end's `fields` if they too live on the host.
void require_host_room(const Devices& devices, const Case& c, std::size_t copies, std::size_t fields);

/// Runs the program through the kernel gate. Throws CheckFailed.
GateResult pass_gate(Backend& backend, const Program& program, const Target& target);

/// The residual in fp64 has the last word on `converged` and `stalled`. Throws CheckFailed if the solve diverged.
void judge_solve(const SolverChoice& solver, const Progress& progress, SolvedSystem system, Measurement& measurement);

std::size_t memory_of(const FieldSet& fields, Api api);

}  // namespace plumebench::harness
