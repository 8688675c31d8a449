#include "reference/passes.hpp"
#include "reference/velocity.hpp"

namespace plumebench::reference {
namespace {

double divergence(const Velocity& layout, const VelocityView& velocity, const Int3& cell) {
  double sum = 0;
  for (int axis = 0; axis < layout.grid.dimensions; ++axis) {
    const auto next = [&](int direction) {
      return neighbour(layout.grid, layout.components[axis].ghosts, velocity[axis], cell, axis, direction);
    };
    sum += layout.staggered ? next(1) - velocity[axis][cell] : (next(1) - next(-1)) / 2;
  }
  return sum;
}

double gradient(const Velocity& layout, const Ghosts& ghosts, const Array& pressure, const Int3& sample, int axis) {
  const auto next = [&](const Int3& cell, int direction) {
    return neighbour(layout.grid, ghosts, pressure, cell, axis, direction);
  };
  if (!layout.staggered) return (next(sample, 1) - next(sample, -1)) / 2;
  if (sample[axis] < pressure.extent[axis]) return pressure[sample] - next(sample, -1);
  const Int3 last = moved(sample, axis, -1);
  return next(last, 1) - pressure[last];
}

}  // namespace

void run(Memory& memory, const Divergence& pass) {
  const Grid& grid = pass.velocity.grid;
  const VelocityView velocity(memory, pass.velocity);
  const Array* pressure = memory.optional(pass.pressure.field);
  Array& rhs = memory[pass.rhs];
  const double squares = sum_over_cells(grid.cells, [&](const Int3& cell) {
    const double value = divergence(pass.velocity, velocity, cell);
    rhs[cell] = pass.scale * value;
    if (pressure != nullptr) rhs[cell] -= pass.pressure_scale * laplacian(grid, pass.pressure.ghosts, *pressure, cell);
    return value * value;
  });
  if (pass.squares) memory[pass.squares].values = {pass.norm_scale * pass.norm_scale * squares};
}

void run(Memory& memory, const Gradient& pass) {
  const VelocityView velocity(memory, pass.velocity);
  const Array& correction = memory[pass.correction.field];
  const Array* pressure = memory.optional(pass.pressure);
  for (int axis = 0; axis < pass.velocity.grid.dimensions; ++axis) {
    fill_component(pass.velocity, axis, velocity[axis], [&](const Int3& sample) {
      const auto slope = [&](const Array& p) {
        return gradient(pass.velocity, pass.correction.ghosts, p, sample, axis);
      };
      return velocity[axis][sample] - pass.scale * (slope(correction) + (pressure != nullptr ? slope(*pressure) : 0));
    });
  }
  if (pressure != nullptr) {
    fill(memory[pass.pressure_to], [&](const Int3& cell) { return (*pressure)[cell] + correction[cell]; });
  }
}

}  // namespace plumebench::reference
