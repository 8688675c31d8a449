// One symmetric multigrid cycle from zero, among solids: the preconditioner of conjugate gradients.
#pragma once

#include "solvers/relax.hpp"

namespace plumebench {

class NetworkMultigrid {
 public:
  /// The last level is solved exactly if the square of its nodes is at most 1/32 of `direct_budget`.
  NetworkMultigrid(FieldSet& fields, const Operator& op, std::size_t direct_budget);

  [[nodiscard]] const Network& finest() const { return levels_.front().network; }

  /// Both are optional.
  struct Sums {
    Field product;  // result . b
    Field rhs_squares;
  };

  /// Leaves about `A^-1 b` in `result`, and overwrites `spare`.
  void write_cycle(const Backend& backend, Passes& passes, const NetworkSystem& system, const Field& result,
                   const Field& spare, const Sums& sums) const;

 private:
  struct Tier {
    Network network;
    Field rhs;
    Field x;
    Field spare;
  };

  [[nodiscard]] bool is_direct(std::size_t depth) const { return inverse_ && depth + 1 == levels_.size(); }

  /// Gives the field that holds the result.
  Field write_level(const Backend& backend, Passes& passes, std::size_t depth, const NetworkSystem& system, Iterate x,
                    const Sums& sums) const;

  std::vector<Tier> levels_;  // the finest has no fields of its own
  Field inverse_;             // of the last level, if it is solved exactly
};

}  // namespace plumebench
