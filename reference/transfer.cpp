#include "reference/passes.hpp"
#include "reference/system.hpp"

namespace plumebench::reference {
namespace {

/// The corners of a square or cube are numbered by their bits.
int corner_bit(int corner, int axis) { return (corner >> axis) & 1; }

}  // namespace

void run(Memory& memory, const Restrict& pass) {
  const SystemView system(memory, pass.system);
  const Array& x = memory[pass.x];
  fill(memory[pass.coarse_rhs], [&](const Int3& parent) {
    double average = 0;
    for (int corner = 0; corner < 8; ++corner) {
      Int3 child = {};
      double share = 1;
      for (int axis = 0; axis < 3; ++axis) {
        child[axis] = 2 * parent[axis] + corner_bit(corner, axis);
        share *= child[axis] < x.extent[axis] ? system.lines[axis][child[axis]].share : 0;
      }
      if (share > 0) average += share * system.residual(x, child);
    }
    return 4 * average;
  });
}

void run(Memory& memory, const Prolong& pass) {
  const Lines lines = lines_of(memory, pass.level);
  const Grid& grid = pass.level.op.grid;
  const Array& correction = memory[pass.correction];
  Array& x = memory[pass.x];
  for_each_cell(x.extent, [&](const Int3& cell) {
    for (int corner = 0; corner < 1 << grid.dimensions; ++corner) {
      Int3 coarse = {};
      double weight = 1;
      for (int axis = 0; axis < grid.dimensions; ++axis) {
        const Line& line = lines[axis][cell[axis]];
        const int towards_uncle = cell[axis] % 2 == 0 ? -1 : 1;
        coarse[axis] = cell[axis] / 2 + corner_bit(corner, axis) * towards_uncle;
        weight *= corner_bit(corner, axis) == 1 ? line.uncle : line.parent;
      }
      x[cell] += weight * correction[wrap_or_clamp(grid, correction.extent, coarse)];
    }
  });
}

void run(Memory& memory, const Transform& pass) {
  const Array& matrix = memory[pass.matrix];
  const Array& from = memory[pass.from];
  const Array* factors = memory.optional(pass.factors);
  fill(memory[pass.to], [&](const Int3& cell) {
    const int output = cell[pass.axis];
    double sum = 0;
    for (int i = 0; i < from.extent[pass.axis]; ++i)
      sum += matrix[{output, i, 0}] * from[moved(cell, pass.axis, i - output)];
    return factors != nullptr ? (*factors)[cell] * sum : sum;
  });
}

}  // namespace plumebench::reference
