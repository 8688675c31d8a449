#include "solvers/conjugate_gradients.hpp"

namespace plumebench {

ConjugateGradients::ConjugateGradients(FieldSet& fields, const Operator& op, std::size_t direct_budget, bool conjugate)
    : multigrid_(fields, op, direct_budget),
      conjugate_(conjugate),
      residual_(fields.shared("residual", op.grid.cells, Format::fp32)),
      preconditioned_(fields.shared("preconditioned", op.grid.cells, Format::fp32)),
      directions_{fields.shared("direction", op.grid.cells, Format::fp32),
                  fields.shared(conjugate ? "other direction" : "direction", op.grid.cells, Format::fp32)},
      slopes_{fields.add_sum("slope", true), fields.add_sum("slope", true)},
      product_(fields.add_sum("product", true)),
      curvature_(fields.add_sum("curvature", true)) {}

void ConjugateGradients::write_iteration(const Backend& backend, Passes& passes, const NetworkSystem& system,
                                         Iterate& x, const Norms& norms) const {
  // At first the residual is the right-hand side, which the cycle can read unless it is in halves.
  const bool first = !x.current();
  const bool reads_rhs = first && system.rhs.format == Format::fp32;
  const NetworkSystem remaining = reads_rhs ? system : NetworkSystem{system.network, residual_};
  if (first && !reads_rhs) passes.emplace_back(Descend{.system = system, .residual = residual_});

  const int now = x.parity();
  const Field& direction = directions_[now];
  const Field& slope = slopes_[now];
  if (first || !conjugate_) {
    // A fused cycle gives the slope for nothing, which spares reading the residual again.
    const bool fused = backend.fuses(NetworkSmooth{remaining});
    multigrid_.write_cycle(backend, passes, remaining, direction, preconditioned_,
                           {.product = fused ? slope : Field{}, .rhs_squares = first ? norms.rhs : Field{}});
    passes.emplace_back(Redirect{.system = fused ? NetworkSystem{system.network} : remaining,
                                 .preconditioned = direction,
                                 .slope = fused ? Field{} : slope,
                                 .curvature = curvature_});
  } else {
    multigrid_.write_cycle(backend, passes, remaining, preconditioned_, direction, {.product = product_});
    passes.emplace_back(Redirect{remaining, preconditioned_, directions_[1 - now], product_, slopes_[1 - now],
                                 direction, slope, curvature_});
  }
  passes.emplace_back(
      Descend{system, x.current(), direction, slope, curvature_, x.spare(), residual_, norms.residual, norms.solution});
  x.advance();
}

}  // namespace plumebench
