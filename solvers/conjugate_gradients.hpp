// Conjugate gradients around a multigrid cycle.
#pragma once

#include "solvers/network_multigrid.hpp"

namespace plumebench {

/// The residual is recomputed from the stored solution in each iteration, which moves no more bytes than updating it.
/// So the norm that decides is the true one, and each step is the best along its direction even at the precision's
/// floor, where the usual recurrences drift. The old direction is kept in proportion to the new product over the old
/// slope, not the old product: the two are equal until the floor, where only the slope stops it from piling up.
class ConjugateGradients {
 public:
  /// Unless it is `conjugate`, each direction is the cycle's result alone: multigrid, scaled so that it cannot diverge.
  ConjugateGradients(FieldSet& fields, const Operator& op, std::size_t direct_budget, bool conjugate);

  [[nodiscard]] const Network& network() const { return multigrid_.finest(); }

  /// Where squared norms go. Each is optional, and only a first iteration gives that of the right-hand side.
  struct Norms {
    Field rhs;
    Field residual;
    Field solution;
  };
  void write_iteration(const Backend& backend, Passes& passes, const NetworkSystem& system, Iterate& x,
                       const Norms& norms) const;

 private:
  NetworkMultigrid multigrid_;
  bool conjugate_;
  Field residual_;
  Field preconditioned_;
  /// Iterations alternate between the two of each.
  std::array<Field, 2> directions_;
  std::array<Field, 2> slopes_;
  Field product_;
  Field curvature_;
};

}  // namespace plumebench
