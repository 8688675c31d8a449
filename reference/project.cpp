#include "reference/passes.hpp"
#include "reference/velocity.hpp"

namespace plumebench::reference {
namespace {

double divergence(const Velocity& layout, const VelocityView& velocity, const Array* walls, const Int3& cell) {
  if (is_solid(walls, cell)) return 0;
  double sum = 0;
  for_each_axis(layout.grid, [&](int axis) {
    const WalledField component{layout.grid, layout.components[axis].ghosts, velocity[axis],
                                layout.staggered ? nullptr : walls, -1};
    const auto next = [&](int direction) { return component.next(cell, axis, direction); };
    sum += layout.staggered ? next(1) - velocity[axis][cell] : (next(1) - next(-1)) / 2;
  });
  return sum;
}

double gradient(const Velocity& layout, const WalledField& field, const Int3& sample, int axis) {
  const Array& pressure = field.values;
  const auto next = [&](const Int3& cell, int direction) { return field.next(cell, axis, direction); };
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
  const Array* walls = memory.optional(pass.velocity.walls);
  Array& rhs = memory[pass.rhs];
  const double squares = sum_over_cells(grid.cells, [&](const Int3& cell) {
    const double value = divergence(pass.velocity, velocity, walls, cell);
    rhs[cell] = pass.scale * value;
    if (pressure != nullptr && !is_solid(walls, cell)) {
      rhs[cell] -= pass.pressure_scale * WalledField{grid, pass.pressure.ghosts, *pressure, walls}.laplacian(cell);
    }
    return value * value;
  });
  if (pass.squares) memory[pass.squares].values = {pass.norm_scale * pass.norm_scale * squares};
}

void run(Memory& memory, const Gradient& pass) {
  const VelocityView velocity(memory, pass.velocity);
  const Array& correction = memory[pass.correction.field];
  const Array* pressure = memory.optional(pass.pressure);
  const Array* walls = pass.velocity.staggered ? nullptr : memory.optional(pass.velocity.walls);
  for (int axis = 0; axis < pass.velocity.grid.dimensions; ++axis) {
    fill_component(pass.velocity, axis, velocity[axis], [&](const Int3& sample) {
      const auto slope = [&](const Array& p) {
        return gradient(pass.velocity, {pass.velocity.grid, pass.correction.ghosts, p, walls}, sample, axis);
      };
      return velocity[axis][sample] - pass.scale * (slope(correction) + (pressure != nullptr ? slope(*pressure) : 0));
    });
  }
  if (pressure != nullptr) {
    fill(memory[pass.pressure_to], [&](const Int3& cell) { return (*pressure)[cell] + correction[cell]; });
  }
}

}  // namespace plumebench::reference
