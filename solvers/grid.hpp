// Index spaces, and what lies just beyond their edges.
#pragma once

#include <array>
#include <cstddef>

namespace plumebench {

using Int3 = std::array<int, 3>;  // x, y, z; a 2D extent has z = 1
using Vec3 = std::array<double, 3>;

constexpr std::size_t cell_count(const Int3& extent) {
  return static_cast<std::size_t>(extent[0]) * static_cast<std::size_t>(extent[1]) *
         static_cast<std::size_t>(extent[2]);
}

/// Position in a host array, which is indexed [z][y][x] with no padding.
constexpr std::size_t flat_index(const Int3& extent, const Int3& cell) {
  return cell_count({extent[0], extent[1], cell[2]}) + cell_count({extent[0], cell[1], 1}) +
         static_cast<std::size_t>(cell[0]);
}

constexpr Int3 cell_at(const Int3& extent, std::size_t index) {
  const auto nx = static_cast<std::size_t>(extent[0]);
  const auto ny = static_cast<std::size_t>(extent[1]);
  return {static_cast<int>(index % nx), static_cast<int>(index / nx % ny), static_cast<int>(index / nx / ny)};
}

constexpr int ceil_div(int dividend, int divisor) { return (dividend + divisor - 1) / divisor; }

/// Sides are numbered left, right, bottom, top, back, front.
constexpr int kSides = 6;
constexpr int low_side(int axis) { return 2 * axis; }
constexpr int high_side(int axis) { return 2 * axis + 1; }

/// The value one step beyond a side: `factor * (the value just inside) + offset`.
struct Ghost {
  double factor = 1;
  double offset = 0;

  static constexpr Ghost zero_gradient() { return {1, 0}; }
  static constexpr Ghost value_on_side(double value) { return {-1, 2 * value}; }
  /// The neighbour is itself a sample that is held at zero.
  static constexpr Ghost zero_beyond() { return {0, 0}; }

  [[nodiscard]] constexpr bool fixes_value() const { return factor < 0; }
  [[nodiscard]] constexpr double fixed_value() const { return offset / 2; }
};

using Ghosts = std::array<Ghost, kSides>;

/// A box of square cells. Along a periodic axis indices wrap, and ghosts are not consulted.
struct Grid {
  int dimensions = 2;
  Int3 cells = {1, 1, 1};
  std::array<bool, 3> periodic = {};

  /// The offset between two positions in the box, the shorter way round if the axis is periodic.
  [[nodiscard]] constexpr double shortest(int axis, double offset) const {
    if (!periodic[axis]) return offset;
    return 2 * offset > cells[axis] ? offset - cells[axis] : 2 * offset < -cells[axis] ? offset + cells[axis] : offset;
  }
};

}  // namespace plumebench
