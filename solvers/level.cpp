#include "solvers/level.hpp"

#include <cmath>

namespace plumebench {
namespace {

/// One axis of one level, with lengths in finest cells.
class Axis {
 public:
  Axis(const Operator& finest, int axis, int halvings)
      : widths_(axis_widths(finest.grid.cells[axis], halvings)),
        ghosts_{finest.ghosts[low_side(axis)], finest.ghosts[high_side(axis)]},
        cell_size_(std::ldexp(1.0, halvings)),
        periodic_(finest.grid.periodic[axis]) {}

  [[nodiscard]] int count() const { return static_cast<int>(widths_.size()); }
  [[nodiscard]] double width(int i) const { return widths_[i] * cell_size_; }
  [[nodiscard]] double centre(int i) const { return i * cell_size_ + width(i) / 2; }
  [[nodiscard]] bool has_neighbour(int i, int direction) const {
    return (i + direction >= 0 && i + direction < count()) || (periodic_ && count() > 1);
  }

  /// 1 / the distance from cell `i` to the next known value in a direction: a neighbour's centre, or where a side
  /// holds zero. Nothing is known beyond a wall, which gives 0.
  [[nodiscard]] double conductance(int i, int direction) const {
    if (has_neighbour(i, direction)) return 2 / (width(i) + width((i + direction + count()) % count()));
    const Ghost& ghost = ghosts_[direction > 0 ? 1 : 0];
    if (periodic_ || ghost.factor > 0) return 0;
    return 1 / (width(i) / 2 + (ghost.fixes_value() ? 0 : 0.5));
  }

  [[nodiscard]] bool neighbour_has_own_colour(int i, int direction) const {
    return periodic_ && count() % 2 == 1 && (i + direction < 0 || i + direction >= count());
  }

 private:
  std::vector<double> widths_;
  std::array<Ghost, 2> ghosts_;
  double cell_size_;
  bool periodic_;
};

}  // namespace

bool Operator::singular() const {
  for (int side = 0; side < 2 * grid.dimensions; ++side) {
    if (!grid.periodic[side / 2] && ghosts[side].factor < 1) return false;
  }
  return shift == 0;
}

std::vector<double> axis_widths(int finest_cells, int halvings) {
  const double length = std::ldexp(finest_cells, -halvings);
  std::vector<double> widths(static_cast<std::size_t>(std::ceil(length)), 1.0);
  widths.back() -= std::ceil(length) - length;
  return widths;
}

std::vector<Line> axis_lines(const Operator& finest, int axis, int halvings, WallDivisor walls) {
  if (axis >= finest.grid.dimensions) return {{.share = 1, .parent = 1}};
  const Axis fine(finest, axis, halvings);
  const Axis coarse(finest, axis, halvings + 1);
  const double cell_area = std::ldexp(1.0, 2 * halvings);

  std::vector<Line> lines(fine.count());
  for (int i = 0; i < fine.count(); ++i) {
    Line& line = lines[i];
    for (const int direction : {-1, 1}) {
      const double coupling = fine.conductance(i, direction) / fine.width(i) * cell_area;
      (direction < 0 ? line.low : line.high) = coupling;
      // Two cells of one colour update from each other's old values, and would overshoot without the extra damping.
      line.divisor += fine.neighbour_has_own_colour(i, direction) ? 2 * coupling : coupling;
      if (coupling == 0 && walls == WallDivisor::own_value) line.divisor += 1;
    }
    const int parent = i / 2;
    const int towards_uncle = i % 2 == 0 ? -1 : 1;
    const double fraction =
        std::abs(fine.centre(i) - coarse.centre(parent)) * coarse.conductance(parent, towards_uncle);
    line.share = fine.width(i) / coarse.width(parent);
    line.parent = 1 - fraction;
    line.uncle = coarse.has_neighbour(parent, towards_uncle) ? fraction : 0;
  }
  return lines;
}

Level make_level(FieldSet& fields, const Operator& finest, int halvings, WallDivisor walls) {
  Level level{.op = finest};
  level.op.shift = std::ldexp(finest.shift, 2 * halvings);
  std::vector<double> table;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<Line> lines = axis_lines(finest, axis, halvings, walls);
    level.op.grid.cells[axis] = static_cast<int>(lines.size());
    for (const Line& line : lines) {
      table.insert(table.end(), {line.low, line.high, line.divisor, line.share, line.parent, line.uncle, 0, 0});
    }
  }
  const Int3 extent = {kLineWidth, static_cast<int>(table.size() / kLineWidth), 1};
  level.lines = fields.add_table("lines", extent, std::move(table));
  return level;
}

}  // namespace plumebench
