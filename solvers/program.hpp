// A step or a solve as data: what `solvers/` writes, a back end runs, and the harness checks and counts.
#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "solvers/flow_passes.hpp"
#include "solvers/network_passes.hpp"
#include "solvers/solver_passes.hpp"
#include "solvers/stop_rule.hpp"

namespace plumebench {

using Pass =
    std::variant<Emit, Advect, Buoyancy, Vorticity, Confine, Forces, Curvature, AddChange, Divergence, Gradient, Jacobi,
                 HalfSweep, Restrict, Prolong, Measure, Smooth, Transform, Spectral, Copy, Sharpen, Impose, Reflect,
                 NetworkSweep, NetworkRestrict, NetworkProlong, NetworkSmooth, Dot, DenseSolve, Redirect, Descend>;
using Passes = std::vector<Pass>;

/// Checks the rule, and then again after each body, until it says stop. A body that swaps two buffers alternates with
/// its mirror image, and `swap_back` moves a result that ends in the wrong one.
struct Loop {
  StopRule rule;
  Field residual_squares;  // its id also names the loop's Progress
  Field reference_squares;
  Passes body;
  Passes mirrored_body;  // empty if `body` swaps nothing
  Passes swap_back;
  /// How many bodies a typical solve takes. After these, or an even number more or fewer, the result is in its place.
  int expected_bodies = 0;
  Field solution_squares;  // optional
  /// How many of a body's first passes write only scratch fields, and so may run before the check that precedes them.
  std::ptrdiff_t preliminaries = 0;

  [[nodiscard]] const Passes& body_after(int bodies) const {
    return bodies % 2 == 1 && !mirrored_body.empty() ? mirrored_body : body;
  }
  [[nodiscard]] bool swaps_back_after(int bodies) const { return (bodies + expected_bodies) % 2 == 1; }
};

using Program = std::vector<std::variant<Pass, Loop>>;

std::string_view name_of(const Pass& pass);

/// The fields that a pass touches. One that is changed in place is in both lists.
struct Access {
  std::vector<Field> reads;
  std::vector<Field> writes;
};
Access access_of(const Pass& pass);

/// For `std::visit`.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace plumebench
