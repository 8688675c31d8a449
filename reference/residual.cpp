#include "reference/residual.hpp"

#include <cmath>
#include <numeric>

#include "reference/array.hpp"

namespace plumebench::reference {

namespace {

double make_regions_compatible(const Operator& op, std::vector<double>& rhs) {
  const bool large = rhs.size() >= kParallelValues;
#pragma omp parallel for if (large)
  for (std::size_t index = 0; index < rhs.size(); ++index) {
    if (op.solids->matter[index] != Matter::fluid) rhs[index] = 0;
  }
  if (op.shift != 0) return 0;
  int open_sides = 0;
  for (int side = 0; side < kSides; ++side) open_sides |= op.ghosts[side].factor < 1 ? 1 << side : 0;

  const Regions regions = regions_of(op.grid, *op.solids);
  std::vector<double> run_sums(regions.runs.size());
#pragma omp parallel for if (large)
  for (std::size_t i = 0; i < run_sums.size(); ++i) {
    run_sums[i] = std::reduce(rhs.data() + regions.runs[i].begin, rhs.data() + regions.runs[i].end);
  }
  std::vector<double> means(regions.sides.size());
  std::vector<double> counts(means.size());
  for (std::size_t i = 0; i < run_sums.size(); ++i) {
    const auto& [begin, end, region] = regions.runs[i];
    means[region] += run_sums[i];
    counts[region] += static_cast<double>(end - begin);
  }
  double largest = 0;
  for (std::size_t region = 0; region < means.size(); ++region) {
    means[region] = (regions.sides[region] & open_sides) != 0 ? 0 : means[region] / counts[region];
    if (std::abs(means[region]) > std::abs(largest)) largest = means[region];
  }
#pragma omp parallel for if (large)
  for (const Regions::Run& run : regions.runs) {
    for (std::size_t index = run.begin; index < run.end; ++index) rhs[index] -= means[run.region];
  }
  return largest;
}

/// In blocks, so that it is the same with any number of threads.
double mean_of(std::span<const double> values) {
  std::vector<double> sums(values.size() / kParallelValues + 1);
#pragma omp parallel for if (sums.size() > 1)
  for (std::size_t block = 0; block < sums.size(); ++block) {
    const std::span<const double> rest = values.subspan(block * kParallelValues);
    sums[block] = std::reduce(rest.data(), rest.data() + std::min(rest.size(), kParallelValues));
  }
  return std::reduce(sums.begin(), sums.end()) / static_cast<double>(values.size());
}

/// `A x`, where there are solids.
double product_among_solids(const Operator& op, const Array& x, const Int3& cell) {
  if (op.solids->holds(cell)) return 0;
  double product = -op.shift * x[cell];
  const auto add = [&](int side) {
    const std::optional<Int3> next = op.grid.across(cell, side);
    const Matter matter = next ? (*op.solids)[*next] : Matter::fluid;
    if (matter == Matter::fluid) product += (next ? x[*next] : op.ghosts[side].factor * x[cell]) - x[cell];
    if (matter == Matter::zero_at_sample) product -= x[cell];
    if (matter == Matter::zero_at_face) product -= 2 * x[cell];
  };
  for_each_axis(op.grid, [&](int axis) {
    add(low_side(axis));
    add(high_side(axis));
  });
  return product;
}

}  // namespace

double make_compatible(const Operator& op, std::vector<double>& rhs) {
  if (op.solids) return make_regions_compatible(op, rhs);
  if (!op.singular()) return 0;
  const double mean = mean_of(rhs);
#pragma omp parallel for if (rhs.size() >= kParallelValues)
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
  const double unit = std::max({system.reference_norm, largest_magnitude(system.rhs), 1e-100});
  const auto norm = [&](const auto& value) {
    return unit *
           std::sqrt(sum_over_cells(x.extent, [&](const Int3& cell) { return std::pow(value(cell) / unit, 2); }));
  };
  const double residual = norm([&](const Int3& cell) {
    if (op.solids) return rhs(cell) - product_among_solids(op, x, cell);
    return rhs(cell) - laplacian(op.grid, op.ghosts, x, cell) + op.shift * x[cell];
  });
  return residual == 0 ? 0 : residual / (system.reference_norm > 0 ? system.reference_norm : norm(rhs));
}

}  // namespace plumebench::reference
