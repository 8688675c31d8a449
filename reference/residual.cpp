#include "reference/residual.hpp"

#include <cmath>
#include <numeric>

#include "reference/array.hpp"

namespace plumebench::reference {

double make_compatible(const Operator& op, std::vector<double>& rhs) {
  if (!op.singular()) return 0;
  const double mean = std::reduce(rhs.begin(), rhs.end()) / static_cast<double>(rhs.size());
  for (double& value : rhs) value -= mean;
  return mean;
}

double true_residual(SolvedSystem system) {
  const Operator& op = system.op;
  make_compatible(op, system.rhs);
  Array x;
  x.extent = op.grid.cells;
  x.values = std::move(system.x);
  const auto rhs = [&](const Int3& cell) { return system.rhs[flat_index(x.extent, cell)]; };

  // Squares are taken of values near 1, whatever the problem's units.
  double unit = std::max(system.reference_norm, 1e-100);
  for (const double value : system.rhs) unit = std::max(unit, std::abs(value));
  const auto norm = [&](const auto& value) {
    return unit *
           std::sqrt(sum_over_cells(x.extent, [&](const Int3& cell) { return std::pow(value(cell) / unit, 2); }));
  };
  const double residual =
      norm([&](const Int3& cell) { return rhs(cell) - laplacian(op.grid, op.ghosts, x, cell) + op.shift * x[cell]; });
  return residual == 0 ? 0 : residual / (system.reference_norm > 0 ? system.reference_norm : norm(rhs));
}

}  // namespace plumebench::reference
