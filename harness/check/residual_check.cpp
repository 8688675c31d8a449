#include "harness/check/residual_check.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/check/allowances.hpp"
#include "reference/residual.hpp"

namespace plumebench::harness {
namespace {

/// Two transforms of up to 30 stages, or four longer ones for a count with a large prime factor, whose roundings add up
/// as a random walk.
constexpr double kTransforms = 16 * kEpsilon;

double root_mean_square(const std::vector<double>& values) {
  double squares = 0;
#pragma omp parallel for reduction(+ : squares) if (values.size() >= kParallelValues)
  for (const double value : values) squares += value * value;
  return std::sqrt(squares / static_cast<double>(values.size()));
}

}  // namespace

std::string judge_residual(Mirror& mirror, const Spectral& pass, GateResult& result) {
  const Operator& op = pass.system.level.op;
  mirror.outdate(pass.x);
  SolvedSystem system{op, copy_of(mirror[pass.system.rhs].values), copy_of(mirror.fetch(pass.x).values),
                      std::sqrt(static_cast<double>(cell_count(op.grid.cells)))};
  multiply(system.rhs, pass.system.rhs_scale);

  // All in root mean squares. An error in `x` grows in the residual by at most the largest eigenvalue.
  const double gain = 4 * op.grid.dimensions + op.shift;
  const double x = root_mean_square(system.x);
  const double terms = root_mean_square(system.rhs) + gain * x;
  const double store = gain * (epsilon(pass.x.format) * x + ulp(pass.x.format, 0)) / 2;
  const double underflow = gain * 0x1p-126;
  const double arithmetic = kTransforms * terms + underflow;
  const double residual = reference::true_residual(std::move(system));
  if (!std::isfinite(terms)) return fmt::format("field '{}' or '{}' is not finite", pass.system.rhs.name, pass.x.name);

  if (terms > store / epsilon(pass.x.format)) result.kernel_error = std::max(result.kernel_error, residual / terms);
  result.allowance_used = std::max(result.allowance_used, (residual - store) / arithmetic);
  if (residual <= store + arithmetic) return {};
  return fmt::format("field '{}': the residual's root mean square is {:.3g}, allowance {:.3g}", pass.x.name, residual,
                     store + arithmetic);
}

}  // namespace plumebench::harness
