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
      : lines(lines_of(memory, system.level)), system_(system), rhs_(memory[system.rhs]), zeros_(rhs_.extent[0]) {}

  [[nodiscard]] double rhs(const Int3& cell) const { return system_.rhs_scale * rhs_[cell]; }

  /// Writes `b - A x` for a whole row, so that the loop along it has no branch and is vectorised.
  void residuals(const Array& x, int y, int z, double* row) const {
    const double* own = x.row(y, z);
    const double* b = rhs_.row(y, z);
    const double* below = row_across(x, y, z, low_side(1));
    const double* above = row_across(x, y, z, high_side(1));
    const double* behind = row_across(x, y, z, low_side(2));
    const double* ahead = row_across(x, y, z, high_side(2));
    const auto residual = [&, along_x = lines[0].data(), along_y = lines[1][y], along_z = lines[2][z],
                           shift = system_.level.op.shift,
                           scale = system_.rhs_scale](int i, double left, double right) {
      const auto flux = [&](const Line& line, double low, double high) {
        return line.low * (low - own[i]) + line.high * (high - own[i]);
      };
      return scale * b[i] - (flux(along_x[i], left, right) + flux(along_y, below[i], above[i]) +
                             flux(along_z, behind[i], ahead[i]) - shift * own[i]);
    };
    const int last = x.extent[0] - 1;
#pragma omp simd
    for (int i = 1; i < last; ++i) row[i] = residual(i, own[i - 1], own[i + 1]);
    const bool wraps = system_.level.op.grid.periodic[0];
    for (const int i : {0, last}) {
      row[i] = residual(i, i > 0 ? own[i - 1] : wraps ? own[last] : 0, i < last ? own[i + 1] : wraps ? own[0] : 0);
    }
  }

  Lines lines;

 private:
  /// Beyond a side there are zeros: the lines hold the boundary conditions.
  [[nodiscard]] const double* row_across(const Array& x, int y, int z, int side) const {
    const std::optional<Int3> next = system_.level.op.grid.across({0, y, z}, side);
    return next ? &x[*next] : zeros_.data();
  }

  const System& system_;
  const Array& rhs_;
  std::vector<double> zeros_;
};

}  // namespace plumebench::reference
