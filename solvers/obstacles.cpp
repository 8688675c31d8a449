#include "solvers/obstacles.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/memory.hpp"

namespace plumebench {
namespace {

/// By index along an axis: the distance from the cell's centre to `position`, both in cells from the box's corner.
std::vector<double> distances(const Grid& grid, int axis, double position) {
  std::vector<double> result(grid.cells[axis]);
  if (axis >= grid.dimensions) return result;
  for (int i = 0; i < grid.cells[axis]; ++i) {
    const double offset = i + 0.5 - position;
    result[i] = std::abs(grid.periodic[axis] ? std::remainder(offset, grid.cells[axis]) : offset);
  }
  return result;
}

void add_shape(Solids& solids, const Grid& grid, const Obstacle& obstacle, double cell_size) {
  constexpr double kRounding = 1e-9;  // so that a centre on the surface is inside, and mirror images stay so
  const bool sphere = obstacle.shape == Shape::sphere;
  const double radius = obstacle.radius / cell_size + kRounding;
  std::array<std::vector<double>, 3> distance;
  std::array<std::vector<int>, 3> covered;
  for (int axis = 0; axis < 3; ++axis) {
    distance[axis] = distances(grid, axis, obstacle.center[axis] / cell_size);
    const double reach = sphere ? radius : obstacle.size[axis] / cell_size / 2 + kRounding;
    for (int i = 0; i < grid.cells[axis]; ++i) {
      if (distance[axis][i] <= reach) covered[axis].push_back(i);
    }
    const auto nearest = std::ranges::min_element(distance[axis]);
    if (covered[axis].empty() && *nearest <= reach + 0.5) {
      covered[axis].push_back(static_cast<int>(nearest - distance[axis].begin()));
    }
  }
  for (const int z : covered[2]) {
    for (const int y : covered[1]) {
      for (const int x : covered[0]) {
        const Vec3 d = {distance[0][x], distance[1][y], distance[2][z]};
        const bool central = std::ranges::max(d) <= 0.5 + kRounding;
        if (!sphere || central || d[0] * d[0] + d[1] * d[1] + d[2] * d[2] <= radius * radius) {
          solids[{x, y, z}] = Matter::solid;
        }
      }
    }
  }
}

void add_mask(Solids& solids, const Solids& mask) {
  // Along each axis, every index of the finer grid pairs with the index of the coarser one that holds its centre.
  Int3 finer = {};
  for (int axis = 0; axis < 3; ++axis) finer[axis] = std::max(solids.extent[axis], mask.extent[axis]);
  const auto on = [&](const Int3& extent, const Int3& cell) {
    Int3 result = {};
    for (int axis = 0; axis < 3; ++axis)
      result[axis] = static_cast<int>((cell[axis] + 0.5) * extent[axis] / finer[axis]);
    return result;
  };
  for_each_index(finer, [&](const Int3& cell) {
    if (mask.holds(on(mask.extent, cell))) solids[on(solids.extent, cell)] = Matter::solid;
  });
}

}  // namespace

std::shared_ptr<const Solids> solids_of(const Scenario& scenario) {
  if (scenario.obstacles.empty()) return nullptr;
  const std::size_t count = cell_count(scenario.cells);
  require_memory(count * kPlanningBytesACell, available_host_memory(), "host memory for the obstacles");
  auto solids = std::make_shared<Solids>(Solids{scenario.cells, std::vector(count, Matter::fluid)});
  for (const Obstacle& obstacle : scenario.obstacles) {
    obstacle.shape == Shape::mask ? add_mask(*solids, *obstacle.mask)
                                  : add_shape(*solids, grid_of(scenario), obstacle, scenario.cell_size);
  }
  return solids;
}

std::optional<TrappedInflow> trapped_inflow(const Scenario& scenario, const Solids& solids) {
  if (!std::ranges::contains(scenario.sides, SideKind::inflow, &Side::kind)) return std::nullopt;
  const Grid grid = grid_of(scenario);
  const Regions regions = regions_of(grid, solids);
  std::vector<TrappedInflow> net(regions.sides.size());
  std::vector<double> gross(net.size());
  int open_sides = 0;
  for (int index = 0; index < 2 * grid.dimensions; ++index) {
    const Side& side = scenario.sides[index];
    if (side.kind == SideKind::open) open_sides |= 1 << index;
    if (side.kind != SideKind::inflow) continue;
    const int axis = index / 2;
    const double inward = index == low_side(axis) ? side.velocity[axis] : -side.velocity[axis];
    Int3 layer = grid.cells;
    layer[axis] = 1;
    for_each_index(layer, [&](Int3 cell) {
      if (index == high_side(axis)) cell[axis] = grid.cells[axis] - 1;
      const int region = regions.region_at(flat_index(grid.cells, cell));
      if (region < 0) return;
      const double rate = inward * std::pow(scenario.cell_size, grid.dimensions - 1) *
                          (side.profile == Profile::parabolic ? parabolic_profile(grid, axis, cell) : 1);
      net[region] = {index, net[region].rate + rate};
      gross[region] += std::abs(rate);
    });
  }
  for (std::size_t region = 0; region < net.size(); ++region) {
    const bool way_out = (regions.sides[region] & open_sides) != 0;
    if (!way_out && std::abs(net[region].rate) > 1e-9 * gross[region]) return net[region];
  }
  return std::nullopt;
}

}  // namespace plumebench
