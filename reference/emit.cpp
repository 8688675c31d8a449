#include <cmath>

#include "reference/passes.hpp"
#include "reference/velocity.hpp"

namespace plumebench::reference {
namespace {

using namespace source_column;

double length(const Vec3& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

double unit_component(const Vec3& v, int axis) { return length(v) > 0 ? v[axis] / length(v) : 0; }

Vec3 from_centre(const Grid& grid, const double* source, const Int3& index, const Vec3& offset) {
  Vec3 d = {};
  for (int axis = 0; axis < 3; ++axis)
    d[axis] = grid.shortest(axis, index[axis] + offset[axis] - source[kCentre + axis]);
  return d;
}

double cover(const double* source, const Vec3& d) { return std::clamp(source[kRadius] + 0.5 - length(d), 0.0, 1.0); }

double driven_velocity(const double* source, const Vec3& d, int component) {
  const double* axis = source + kAxis;
  const Vec3 around = {axis[1] * d[2] - axis[2] * d[1], axis[2] * d[0] - axis[0] * d[2],
                       axis[0] * d[1] - axis[1] * d[0]};
  return source[kVelocity + component] + source[kRadial] * unit_component(d, component) +
         source[kTangential] * unit_component(around, component);
}

template <class Body>
void for_each_in_box(const auto& pass, const Int3& extent, const Body& body) {
  Int3 size = {};
  for (int axis = 0; axis < 3; ++axis)
    size[axis] = std::max(std::min(pass.end[axis], extent[axis]) - pass.begin[axis], 0);
  for_each_cell(size,
                [&](const Int3& at) { body({at[0] + pass.begin[0], at[1] + pass.begin[1], at[2] + pass.begin[2]}); });
}

}  // namespace

void run(Memory& memory, const Emit& pass) {
  const VelocityView velocity(memory, pass.velocity);
  for (int row = 0; row < pass.sources.extent[1]; ++row) {
    const double* source = &memory[pass.sources][{0, row, 0}];
    for (std::size_t i = 0; i < pass.scalars.size(); ++i) {
      Array& scalar = memory[pass.scalars[i]];
      for_each_in_box(pass, scalar.extent, [&](const Int3& cell) {
        scalar[cell] += cover(source, from_centre(pass.velocity.grid, source, cell, {})) * source[kAmounts + i];
      });
    }
    for (int component = 0; component < pass.velocity.grid.dimensions; ++component) {
      Array& array = velocity[component];
      for_each_in_box(pass, array.extent, [&](const Int3& sample) {
        const Vec3 d = from_centre(pass.velocity.grid, source, sample, velocity.offset(component));
        const double gain =
            cover(source, d) * (driven_velocity(source, d, component) - source[kReplace] * array[sample]);
        array[sample] = pinned_value(pass.velocity, component, sample).value_or(array[sample] + gain);
      });
    }
  }
}

void run(Memory& memory, const Impose& pass) {
  const Velocity& velocity = pass.velocity;
  const Array* walls = memory.optional(velocity.walls);
  for (const Field& field : pass.scalars) {
    Array& scalar = memory[field];
    for_each_in_box(pass, scalar.extent, [&](const Int3& cell) {
      if (is_solid(walls, cell)) scalar[cell] = 0;
    });
  }
  for (int axis = 0; axis < velocity.grid.dimensions; ++axis) {
    Array& array = memory[velocity.components[axis].field];
    for_each_in_box(pass, array.extent, [&](const Int3& sample) {
      if (const std::optional<double> pinned = pinned_value(velocity, axis, sample)) {
        const Ghost& ghost = velocity.components[axis].ghosts[sample[axis] == 0 ? low_side(axis) : high_side(axis)];
        array[sample] = *pinned * (ghost.parabolic ? parabolic_profile(velocity.grid, axis, sample) : 1);
      }
      if (is_blocked(velocity.grid, walls, velocity.staggered ? axis : kNotStaggered, sample)) array[sample] = 0;
    });
  }
}

}  // namespace plumebench::reference
