// The reference's fields, and loops over them.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "solvers/flow_passes.hpp"
#include "solvers/host_values.hpp"

namespace plumebench::reference {

struct Array {
  Int3 extent = {};
  std::vector<double> values;

  Array() = default;
  explicit Array(const Int3& size) : extent(size), values(zero_values(cell_count(size))) {}

  /// From one value to the next along an axis.
  [[nodiscard]] std::ptrdiff_t stride(int axis) const {
    return axis == 0 ? 1 : std::ptrdiff_t{extent[0]} * (axis == 1 ? 1 : extent[1]);
  }

  [[nodiscard]] double* row(int y, int z) { return &(*this)[{0, y, z}]; }
  [[nodiscard]] const double* row(int y, int z) const { return &(*this)[{0, y, z}]; }

  double& operator[](const Int3& cell) { return values[flat_index(extent, cell)]; }
  const double& operator[](const Int3& cell) const { return values[flat_index(extent, cell)]; }
};

class Memory {
 public:
  void allocate(const Field& field) { arrays_.insert_or_assign(field.id, Array(field.extent)); }
  /// Exchanges the field's values, if it has any, with the caller's.
  void exchange(const Field& field, std::vector<double>& values) {
    Array& array = arrays_[field.id];
    array.extent = field.extent;
    array.values.swap(values);
  }
  void release(const Field& field) { arrays_.erase(field.id); }
  Array& operator[](const Field& field) { return arrays_.at(field.id); }
  /// Null for an absent field.
  Array* optional(const Field& field) { return field ? &arrays_.at(field.id) : nullptr; }

 private:
  std::map<int, Array> arrays_;
};

/// Under this many cells, starting threads costs more than they save.
constexpr std::size_t kParallelCells = 8192;

/// With all of `term` inlined, what does not change along the row is worked out once.
template <class Term>
[[gnu::flatten]] double sum_over_row(int count, int y, int z, const Term& term) {
  double sum = 0;
  for (int x = 0; x < count; ++x) sum += term(Int3{x, y, z});
  return sum;
}

/// The sum of `term(y, z)`, on all cores.
template <class Term>
double sum_over_rows(const Int3& extent, const Term& term) {
  double sum = 0;
#pragma omp parallel for collapse(2) reduction(+ : sum) if (cell_count(extent) >= kParallelCells)
  for (int z = 0; z < extent[2]; ++z) {
    for (int y = 0; y < extent[1]; ++y) sum += term(y, z);
  }
  return sum;
}

template <class Term>
double sum_over_cells(const Int3& extent, const Term& term) {
  return sum_over_rows(extent, [&](int y, int z) { return sum_over_row(extent[0], y, z, term); });
}

template <class Body>
void for_each_row(const Int3& extent, const Body& body) {
  sum_over_rows(extent, [&](int y, int z) {
    body(y, z);
    return 0.0;
  });
}

template <class Body>
void for_each_cell(const Int3& extent, const Body& body) {
  sum_over_cells(extent, [&](const Int3& cell) {
    body(cell);
    return 0.0;
  });
}

/// Sets every value of `array` to `value(cell)`.
template <class Value>
void fill(Array& array, const Value& value) {
  for_each_cell(array.extent, [&](const Int3& cell) { array[cell] = value(cell); });
}

/// Calls `body(axis)` for each of the grid's axes. Unlike a loop, it gives the compiler each axis as a constant.
template <class Body>
void for_each_axis(const Grid& grid, const Body& body) {
  body(0);
  body(1);
  if (grid.dimensions == 3) body(2);
}

constexpr Int3 moved(const Int3& cell, int axis, int steps) {
  return {cell[0] + (axis == 0 ? steps : 0), cell[1] + (axis == 1 ? steps : 0), cell[2] + (axis == 2 ? steps : 0)};
}

constexpr int wrap_or_clamp(int index, int count, bool periodic) {
  if (index >= 0 && index < count) return index;
  return periodic ? (index % count + count) % count : std::clamp(index, 0, count - 1);
}

constexpr Int3 wrap_or_clamp(const Grid& grid, const Int3& extent, const Int3& cell) {
  return {wrap_or_clamp(cell[0], extent[0], grid.periodic[0]), wrap_or_clamp(cell[1], extent[1], grid.periodic[1]),
          wrap_or_clamp(cell[2], extent[2], grid.periodic[2])};
}

/// `value` at the next cell in a direction (-1 or 1), or the side's ghost if that is outside.
template <class Value>
double neighbour(const Grid& grid, const Ghosts& ghosts, const Int3& extent, const Value& value, const Int3& cell,
                 int axis, int direction) {
  const int index = cell[axis] + direction;
  if (index >= 0 && index < extent[axis]) return value(moved(cell, axis, direction));
  if (grid.periodic[axis]) return value(moved(cell, axis, direction * (1 - extent[axis])));
  const Ghost& ghost = ghosts[direction < 0 ? low_side(axis) : high_side(axis)];
  return ghost.factor * value(cell) + ghost.offset * (ghost.parabolic ? parabolic_profile(grid, axis, cell) : 1);
}

[[gnu::pure, gnu::noinline]] inline double beyond_side(const Grid& grid, const Ghosts& ghosts, const Array& array,
                                                       int x, int y, int z, int axis, int direction) {
  return neighbour(grid, ghosts, array.extent, [&](const Int3& at) { return array[at]; }, {x, y, z}, axis, direction);
}

/// The same for an array, with the rare cases out of the way.
inline double neighbour(const Grid& grid, const Ghosts& ghosts, const Array& array, const Int3& cell, int axis,
                        int direction) {
  const bool inside = direction < 0 ? cell[axis] > 0 : cell[axis] + 1 < array.extent[axis];
  if (inside) [[likely]]
    return (&array[cell])[direction * array.stride(axis)];
  return beyond_side(grid, ghosts, array, cell[0], cell[1], cell[2], axis, direction);
}

/// The sum of `neighbour - self`.
inline double laplacian(const Grid& grid, const Ghosts& ghosts, const Array& array, const Int3& cell) {
  double sum = 0;
  for_each_axis(grid, [&](int axis) {
    const auto difference = [&](int direction) {
      return neighbour(grid, ghosts, array, cell, axis, direction) - array[cell];
    };
    sum += difference(-1) + difference(1);
  });
  return sum;
}

}  // namespace plumebench::reference
