#include "reference/sampling.hpp"

#include <cmath>
#include <limits>

#include "reference/velocity.hpp"

namespace plumebench::reference {
namespace {

/// The samples on either side of a position along each axis, and the weight of the second.
struct Cube {
  std::array<std::array<int, 2>, 3> indices = {};
  Vec3 fractions = {};

  /// Corners are numbered by their bits.
  [[nodiscard]] Int3 corner(int n) const { return {indices[0][n & 1], indices[1][n >> 1 & 1], indices[2][n >> 2]}; }
};

/// A run that blew up must not crash.
int whole(double number) { return std::abs(number) < 1e9 ? static_cast<int>(number) : 0; }

Cube cube_at(const Grid& grid, const Int3& extent, int staggered_axis, const Vec3& position) {
  Cube cube;
  for_each_axis(grid, [&](int axis) {
    const double in_samples = position[axis] + (axis == staggered_axis ? 0.5 : 0);
    const double below = std::floor(in_samples);
    cube.fractions[axis] = in_samples - below;
    for (const int step : {0, 1})
      cube.indices[axis][step] = wrap_or_clamp(whole(below) + step, extent[axis], grid.periodic[axis]);
  });
  return cube;
}

/// Where a trace ends among walls. `cell` is not wrapped.
struct Landing {
  Int3 cell;
  Vec3 position;
};

Landing walk(const Grid& grid, const Array& walls, const Trace& trace) {
  Landing end{{}, trace.end()};
  Int3 goal = {};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    end.cell[axis] = std::min(whole(std::floor(trace.start[axis] + 0.5)), grid.cells[axis] - 1);
    end.position[axis] =
        std::clamp<double>(end.position[axis], end.cell[axis] - kLongestWalk, end.cell[axis] + kLongestWalk);
    goal[axis] = whole(std::floor(end.position[axis] + 0.5));
    if (!grid.periodic[axis]) goal[axis] = std::clamp(goal[axis], 0, grid.cells[axis] - 1);
    if (!std::isfinite(end.position[axis])) goal[axis] = end.cell[axis];
  }
  while (end.cell != goal) {
    const auto direction = [&](int axis) { return goal[axis] > end.cell[axis] ? 1 : -1; };
    const auto face = [&](int axis) { return end.cell[axis] + 0.5 * direction(axis); };
    const auto time = [&](int axis) {
      return (1 + axis * kAxisDelay) * std::abs(face(axis) - trace.start[axis]) /
             std::max(std::abs(trace.way[axis]), 1e-30);
    };
    int first = -1;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      if (goal[axis] != end.cell[axis] && (first < 0 || time(axis) < time(first))) first = axis;
    }
    const Int3 next = moved(end.cell, first, direction(first));
    if (is_solid(&walls, wrap_or_clamp(grid, grid.cells, next))) {
      end.position[first] = face(first);
      goal[first] = end.cell[first];
    } else {
      end.cell = next;
    }
  }
  return end;
}

/// A bit for each corner that faces within the cube connect to the landing's cell.
int connected_corners(const Grid& grid, const Array& walls, int staggered_axis, const Landing& end) {
  Cube cells = cube_at(grid, grid.cells, kNotStaggered, end.position);
  int own = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (end.position[axis] < end.cell[axis]) own |= 1 << axis;
    if (axis == staggered_axis)
      cells.indices[axis].fill(wrap_or_clamp(end.cell[axis], grid.cells[axis], grid.periodic[axis]));
  }
  int connected = 1 << own;
  for (int before = 0; before != connected;) {
    before = connected;
    for (int n = 0; n < 1 << grid.dimensions; ++n) {
      const int neighbours = 1 << (n ^ 1) | 1 << (n ^ 2) | 1 << (n ^ 4);
      if ((connected & neighbours) != 0 && !is_solid(&walls, cells.corner(n))) connected |= 1 << n;
    }
  }
  return connected;
}

}  // namespace

[[gnu::flatten]] double interpolated_anywhere(const Grid& grid, const Quantity& quantity, double x, double y,
                                              double z) {
  const Array& array = *quantity.values;
  const Cube cube = cube_at(grid, array.extent, quantity.staggered_axis, {x, y, z});
  return multilinear(grid, cube.fractions, [&](int n) { return array[cube.corner(n)]; });
}

[[gnu::flatten]] Sample sampled(const Grid& grid, const Array* walls, const Quantity& quantity, Trace trace) {
  const Array& array = *quantity.values;
  const Landing end = walls != nullptr ? walk(grid, *walls, trace) : Landing{{}, trace.end()};
  const int connected = walls != nullptr ? connected_corners(grid, *walls, quantity.staggered_axis, end) : -1;
  const Cube cube = cube_at(grid, array.extent, quantity.staggered_axis, end.position);
  const auto counts = [&](int n) { return (connected >> n & 1) != 0; };
  const auto at_corner = [&](int n) { return counts(n) ? array[cube.corner(n)] : 0; };

  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Sample sample{multilinear(grid, cube.fractions, at_corner), kInfinity, -kInfinity};
  if (quantity.is_scalar)
    sample.value /= multilinear(grid, cube.fractions, [&](int n) { return counts(n) ? 1.0 : 0.0; });
  for (int n = 0; n < 1 << grid.dimensions; ++n) {
    bool weighs = counts(n) || !quantity.is_scalar;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      weighs = weighs && ((n >> axis & 1) != 0 ? cube.fractions[axis] : 1 - cube.fractions[axis]) > kLeastCornerWeight;
    }
    if (!weighs) continue;
    sample.least = std::min(sample.least, at_corner(n));
    sample.most = std::max(sample.most, at_corner(n));
  }
  return sample;
}

}  // namespace plumebench::reference
