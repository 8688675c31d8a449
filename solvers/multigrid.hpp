// Geometric multigrid on cell centres, for any number of cells on any axis.
#pragma once

#include "solvers/direct_solve.hpp"
#include "solvers/relax.hpp"

namespace plumebench {

/// The levels under the finest, all in fp32. There is at least one, and the last is solved directly.
class Multigrid {
 public:
  /// A level is the last when its cells times its longest axis, the cost of a Transform, is at most `direct_budget`.
  Multigrid(FieldSet& fields, const Operator& finest, std::size_t direct_budget);

  /// Smooths from zero and restricts the residual: what the first cycle starts from.
  /// `finest` gives the system, and the sums that are wanted.
  void write_start(const Backend& backend, Passes& passes, Smooth finest, Iterate& x) const;

  /// One V-cycle. The finest level is smoothed once between two coarse corrections and so is read once a cycle: the
  /// same pass corrects, smooths, measures, and restricts for the next cycle unless this is the `last`.
  void write_cycle(const Backend& backend, Passes& passes, Smooth finest, Iterate& x, bool last) const;

 private:
  struct Coarse {
    System system;
    Field x;
    Field spare;
  };

  /// Gives the field that holds the level's solution.
  Field write_coarse_solve(const Backend& backend, Passes& passes, std::size_t depth) const;

  std::vector<Coarse> levels_;
  DirectSolve direct_;
};

}  // namespace plumebench
