#include <cmath>

#include "reference/passes.hpp"
#include "reference/velocity.hpp"

namespace plumebench::reference {
namespace {

/// Multilinear, at a position in the array's own indices.
double sample(const Grid& grid, const Array& array, const Vec3& position) {
  std::array<std::array<int, 2>, 3> indices = {};
  Vec3 fractions = {};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double below = std::floor(position[axis]);
    const int index = std::abs(below) < 1e9 ? static_cast<int>(below) : 0;  // a run that blew up must not crash
    fractions[axis] = position[axis] - below;
    for (const int step : {0, 1})
      indices[axis][step] = wrap_or_clamp(index + step, array.extent[axis], grid.periodic[axis]);
  }
  const auto blend = [](double a, double b, double t) { return a + t * (b - a); };
  const auto along_x = [&](int y, int z) {
    return blend(array[{indices[0][0], y, z}], array[{indices[0][1], y, z}], fractions[0]);
  };
  const auto along_y = [&](int z) { return blend(along_x(indices[1][0], z), along_x(indices[1][1], z), fractions[1]); };
  return grid.dimensions == 2 ? along_y(0) : blend(along_y(indices[2][0]), along_y(indices[2][1]), fractions[2]);
}

Vec3 add(const Vec3& a, double factor, const Vec3& b) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

/// Where the fluid now at `index + offset` was a step ago.
Vec3 trace_back(const Advect& pass, const VelocityView& velocity, const Int3& index, const Vec3& offset) {
  const auto velocity_at = [&](const Vec3& position) {
    Vec3 v = {};
    for (int component = 0; component < pass.velocity.grid.dimensions; ++component) {
      v[component] = sample(pass.velocity.grid, velocity[component], add(position, -1, velocity.offset(component)));
    }
    return v;
  };
  const Vec3 here = {index[0] + offset[0], index[1] + offset[1], index[2] + offset[2]};
  Vec3 v = velocity_at(here);
  if (pass.midpoint) v = velocity_at(add(here, -pass.cells_per_speed / 2, v));
  return add(here, -pass.cells_per_speed, v);
}

double with_entering_fluid(const Advect& pass, const CarriedScalar& scalar, const Vec3& origin, double value) {
  for (int side = 0; side < kSides; ++side) {
    if (!pass.admits[side]) continue;
    const int axis = side / 2;
    const double beyond = side == low_side(axis) ? -origin[axis] : origin[axis] - (pass.velocity.grid.cells[axis] - 1);
    value += std::clamp(beyond, 0.0, 1.0) * (scalar.entering[side] - value);
  }
  return value;
}

}  // namespace

void run(Memory& memory, const Advect& pass) {
  const Grid& grid = pass.velocity.grid;
  const VelocityView velocity(memory, pass.velocity);
  for (int component = 0; component < grid.dimensions; ++component) {
    const Vec3 offset = velocity.offset(component);
    fill_component(pass.velocity, component, memory[pass.velocity_to[component]], [&](const Int3& index) {
      const Vec3 origin = trace_back(pass, velocity, index, offset);
      return pass.velocity_decay * sample(grid, velocity[component], add(origin, -1, offset));
    });
  }

  std::vector<std::pair<const Array*, Array*>> arrays;
  arrays.reserve(pass.scalars.size());
  for (const CarriedScalar& scalar : pass.scalars) arrays.emplace_back(&memory[scalar.from], &memory[scalar.to]);
  for_each_cell(grid.cells, [&](const Int3& cell) {
    const Vec3 origin = trace_back(pass, velocity, cell, {});
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      const auto [from, to] = arrays[i];
      (*to)[cell] =
          pass.scalars[i].decay * with_entering_fluid(pass, pass.scalars[i], origin, sample(grid, *from, origin));
    }
  });
}

}  // namespace plumebench::reference
