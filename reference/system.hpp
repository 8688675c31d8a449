// A level's coefficients and residual.
#pragma once

#include "reference/array.hpp"
#include "solvers/solver_passes.hpp"

namespace plumebench::reference {

using Lines = std::array<std::vector<Line>, 3>;

inline Lines lines_of(Memory& memory, const Level& level) {
  Lines lines;
  const double* row = memory[level.lines].values.data();
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = 0; i < level.op.grid.cells[axis]; ++i, row += kLineWidth) {
      lines[axis].push_back({row[0], row[1], row[2], row[3], row[4], row[5]});
    }
  }
  return lines;
}

class SystemView {
 public:
  SystemView(Memory& memory, const System& system)
      : lines(lines_of(memory, system.level)), system_(system), rhs_(memory[system.rhs]) {
    outside_.fill(Ghost::zero_beyond());
  }

  [[nodiscard]] double rhs(const Int3& cell) const { return system_.rhs_scale * rhs_[cell]; }

  /// `b - A x`
  [[nodiscard]] double residual(const Array& x, const Int3& cell) const {
    const Operator& op = system_.level.op;
    double product = -op.shift * x[cell];
    for (int axis = 0; axis < op.grid.dimensions; ++axis) {
      const Line& line = lines[axis][cell[axis]];
      product += line.low * (neighbour(op.grid, outside_, x, cell, axis, -1) - x[cell]) +
                 line.high * (neighbour(op.grid, outside_, x, cell, axis, 1) - x[cell]);
    }
    return rhs(cell) - product;
  }

  Lines lines;

 private:
  const System& system_;
  const Array& rhs_;
  Ghosts outside_;
};

}  // namespace plumebench::reference
