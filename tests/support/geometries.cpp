#include "tests/support/geometries.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace plumebench::test {

std::shared_ptr<const Solids> solids_where(const Int3& cells, const IsSolid& is_solid) {
  auto solids = std::make_shared<Solids>(Solids{cells, {}});
  for_each_index(cells,
                 [&](const Int3& cell) { solids->matter.push_back(is_solid(cell) ? Matter::solid : Matter::fluid); });
  return solids;
}

Operator with_solids(Operator op, const IsSolid& is_solid) {
  op.solids = solids_where(op.grid.cells, is_solid);
  return op;
}

void add_mask(Scenario& scenario, const IsSolid& is_solid) {
  scenario.obstacles.push_back({.shape = Shape::mask, .mask = solids_where(scenario.cells, is_solid)});
}

IsSolid porous(double share, unsigned seed) {
  return [share, random = std::mt19937(seed)](const Int3& /*cell*/) mutable {
    return static_cast<double>(random()) < share * 0x1p32;
  };
}

IsSolid ball(const Int3& cells, double radius) {
  return [=](const Int3& cell) {
    const auto from_middle = [&](int axis) { return cell[axis] - (cells[axis] - 1) / 2.0; };
    return std::hypot(from_middle(0), from_middle(1), from_middle(2)) <= radius;
  };
}

void add_clutter(Scenario& scenario, unsigned seed) {
  const Grid grid = grid_of(scenario);
  const IsSolid scattered = porous(0.15, seed);
  const bool has_inflow = std::ranges::contains(scenario.sides, SideKind::inflow, &Side::kind);
  add_mask(scenario, [&](const Int3& cell) {
    const auto [x, y, z] = cell;
    for (int side = 0; has_inflow && side < 2 * grid.dimensions; ++side) {
      if (!grid.across(cell, side)) return false;
    }
    const int past = x - grid.cells[0] / 2;
    return past >= 0 && (scattered(cell) || past + z == y + 2 || (past < 3 && y < 4));
  });
}

}  // namespace plumebench::test
