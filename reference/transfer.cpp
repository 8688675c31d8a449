#include "reference/passes.hpp"
#include "reference/system.hpp"

namespace plumebench::reference {
namespace {

/// The cell of the next coarser level beside a cell's parent, on the cell's side of it.
int uncle_of(int index, int coarse_count, bool periodic) {
  return wrap_or_clamp(index / 2 + (index % 2 == 0 ? -1 : 1), coarse_count, periodic);
}

}  // namespace

void run(Memory& memory, const Restrict& pass) {
  const SystemView system(memory, pass.system);
  const Array& x = memory[pass.x];
  Array& coarse = memory[pass.coarse_rhs];
  for_each_row(coarse.extent, [&](int y, int z) {
    double* parents = coarse.row(y, z);
    std::fill_n(parents, coarse.extent[0], 0);
    std::vector<double> children(x.extent[0]);
    for (int k = 2 * z; k < std::min(2 * z + 2, x.extent[2]); ++k) {
      for (int j = 2 * y; j < std::min(2 * y + 2, x.extent[1]); ++j) {
        system.residuals(x, j, k, children.data());
        const double share = system.lines[1][j].share * system.lines[2][k].share;
        for (int i = 0; i < x.extent[0]; ++i) parents[i / 2] += 4 * share * system.lines[0][i].share * children[i];
      }
    }
  });
}

// First across the rows, and then along them.
void run(Memory& memory, const Prolong& pass) {
  const Lines lines = lines_of(memory, pass.level);
  const Grid& grid = pass.level.op.grid;
  const Array& correction = memory[pass.correction];
  Array& x = memory[pass.x];
  const auto blended = [&](int axis, int index, const auto& value) {
    const Line& line = lines[axis][index];
    return line.parent * value(index / 2) +
           line.uncle * value(uncle_of(index, correction.extent[axis], grid.periodic[axis]));
  };
  for_each_row(x.extent, [&](int y, int z) {
    std::vector<double> coarse(correction.extent[0]);
    for (int i = 0; i < correction.extent[0]; ++i) {
      coarse[i] = blended(2, z, [&](int k) { return blended(1, y, [&](int j) { return correction[{i, j, k}]; }); });
    }
    double* row = x.row(y, z);
    for (int i = 0; i < x.extent[0]; ++i) row[i] += blended(0, i, [&](int at) { return coarse[at]; });
  });
}

void run(Memory& memory, const Transform& pass) {
  const Array& matrix = memory[pass.matrix];
  const Array& from = memory[pass.from];
  const Array* factors = memory.optional(pass.factors);
  Array& to = memory[pass.to];
  for_each_row(to.extent, [&](int y, int z) {
    double* row = to.row(y, z);
    std::fill_n(row, to.extent[0], 0);
    // Each term is a number times a row: of the matrix if the axis is x, and otherwise of the input.
    for (int i = 0; i < from.extent[pass.axis]; ++i) {
      const double number = pass.axis == 0 ? from[{i, y, z}] : matrix[{pass.axis == 1 ? y : z, i, 0}];
      const double* terms = pass.axis == 0 ? matrix.row(i, 0) : pass.axis == 1 ? from.row(i, z) : from.row(y, i);
      for (int x = 0; x < to.extent[0]; ++x) row[x] += number * terms[x];
    }
    if (factors != nullptr) std::transform(row, row + to.extent[0], factors->row(y, z), row, std::multiplies{});
  });
}

}  // namespace plumebench::reference
