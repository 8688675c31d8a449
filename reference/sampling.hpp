// Multilinear sampling, with and without walls. See Advect in solvers/flow_passes.hpp.
#pragma once

#include "reference/array.hpp"

namespace plumebench::reference {

/// A straight way through the grid. Cell (i, j, k) is centred on (i, j, k).
struct Trace {
  Vec3 start = {};
  Vec3 way = {};

  [[nodiscard]] Vec3 end() const { return {start[0] + way[0], start[1] + way[1], start[2] + way[2]}; }
};

struct Sample {
  double value = 0;
  /// Of the corners that weigh more than kLeastCornerWeight along every axis.
  double least = 0;
  double most = 0;
};

/// Where a field's samples lie, and what walls do to them.
struct Quantity {
  const Array* values = nullptr;
  int staggered_axis = kNotStaggered;
  bool is_scalar = false;
};

/// `at_corner` takes a corner of a square or cube, which are numbered by their bits.
template <class Value>
double multilinear(const Grid& grid, const Vec3& fractions, const Value& at_corner) {
  const auto blend = [](double a, double b, double t) { return a + t * (b - a); };
  const auto along_x = [&](int n) { return blend(at_corner(n), at_corner(n + 1), fractions[0]); };
  const auto along_y = [&](int n) { return blend(along_x(n), along_x(n + 2), fractions[1]); };
  return grid.dimensions == 2 ? along_y(0) : blend(along_y(0), along_y(4), fractions[2]);
}

/// At any position, with the samples beyond a side wrapped or clamped.
[[gnu::pure]] double interpolated_anywhere(const Grid& grid, const Quantity& quantity, double x, double y, double z);

/// At the end of a trace, ignoring walls. Most of a step's time goes here, so a cube within the array takes a short
/// cut.
inline double interpolated(const Grid& grid, const Quantity& quantity, const Trace& trace) {
  const Array& array = *quantity.values;
  const Vec3 end = trace.end();
  Vec3 at = {};
  bool inside = true;
  for_each_axis(grid, [&](int axis) {
    at[axis] = end[axis] + (axis == quantity.staggered_axis ? 0.5 : 0);
    inside = inside && at[axis] >= 0 && at[axis] < array.extent[axis] - 1;
  });
  if (!inside) [[unlikely]]
    return interpolated_anywhere(grid, quantity, end[0], end[1], end[2]);
  const Int3 below = {static_cast<int>(at[0]), static_cast<int>(at[1]), static_cast<int>(at[2])};
  const double* first = &array[below];
  return multilinear(grid, {at[0] - below[0], at[1] - below[1], at[2] - below[2]}, [&](int n) {
    return first[(n & 1) + (n >> 1 & 1) * array.stride(1) + (n >> 2) * array.stride(2)];
  });
}

/// At the end of a trace. `walls` may be null.
Sample sampled(const Grid& grid, const Array* walls, const Quantity& quantity, Trace trace);

}  // namespace plumebench::reference
