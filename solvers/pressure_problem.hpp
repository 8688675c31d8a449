// One pressure solve on its own, with cell size 1.
#pragma once

#include "solvers/linear_solver.hpp"

namespace plumebench {

/// What a solve left in memory, in the units of its problem: the input to a residual in fp64.
struct SolvedSystem {
  Operator op;
  std::vector<double> rhs;
  std::vector<double> x;
  /// The 2-norm that the tolerance was relative to; 0 if that is the norm of `rhs`.
  double reference_norm = 0;
};

class PressureProblem {
 public:
  /// Throws TooLarge before allocating. The back end must be fresh, and outlive this.
  PressureProblem(Backend& backend, const Operator& op, const SolverChoice& choice, Precision precision);

  /// Any finite magnitude will do. If the operator is singular, the mean must be zero.
  void set_rhs(std::span<const double> rhs);
  /// Enqueues a solve from a zero guess.
  void solve() const { launch_(); }

  [[nodiscard]] Progress progress() const { return solver_.progress(backend_); }
  [[nodiscard]] SolvedSystem result() const;
  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const FieldSet& fields() const { return fields_; }

 private:
  Backend& backend_;
  FieldSet fields_;
  LinearSolver solver_;
  SolveFields solve_fields_;
  Program program_;
  Launch launch_;
  double rhs_unit_ = 1;  // of one stored unit
};

/// The largest power of two that is not above `value`. Scaling by it rounds nothing.
double power_of_two_below(double value);

/// Downloads a field and multiplies it by `unit`.
std::vector<double> download_scaled(Backend& backend, const Field& field, double unit);

}  // namespace plumebench
