#include "reference/passes.hpp"

namespace plumebench::reference {
namespace {

Int3 shifted(const Int3& cell, const Int3& by) { return {cell[0] + by[0], cell[1] + by[1], cell[2] + by[2]}; }

}  // namespace

void run(Memory& memory, const Curvature& pass) {
  const Array& source = memory[pass.source.field];
  fill(memory[pass.rhs],
       [&](const Int3& cell) { return -laplacian(pass.grid, pass.source.ghosts, source, shifted(cell, pass.first)); });
}

void run(Memory& memory, const AddChange& pass) {
  const Array& change = memory[pass.change];
  Array& target = memory[pass.target];
  for_each_cell(change.extent, [&](const Int3& cell) { target[shifted(cell, pass.first)] += change[cell]; });
}

}  // namespace plumebench::reference
