#include <cmath>
#include <limits>

#include "reference/passes.hpp"
#include "reference/velocity.hpp"

namespace plumebench::reference {
namespace {

double length(const Vec3& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

template <class Value>
double central_difference(const Grid& grid, const Ghosts& ghosts, const Value& value, const Int3& cell, int axis) {
  return (neighbour(grid, ghosts, grid.cells, value, cell, axis, 1) -
          neighbour(grid, ghosts, grid.cells, value, cell, axis, -1)) /
         2;
}

std::array<Array*, 3> arrays_of(Memory& memory, const std::array<Field, 3>& fields) {
  return {memory.optional(fields[0]), memory.optional(fields[1]), memory.optional(fields[2])};
}

}  // namespace

void run(Memory& memory, const Buoyancy& pass) {
  const Array& density = memory[pass.density];
  const Array* temperature = memory.optional(pass.temperature);
  const auto acceleration = [&](const Int3& cell) {
    return (temperature != nullptr ? pass.lift * (*temperature)[cell] : 0) - pass.weight * density[cell];
  };
  Array& v = memory[pass.velocity.components[1].field];
  fill_component(pass.velocity, 1, v,
                 [&](const Int3& sample) { return v[sample] + at_sample(pass.velocity, 1, sample, acceleration); });
}

void run(Memory& memory, const Vorticity& pass) {
  const Grid& grid = pass.velocity.grid;
  const VelocityView velocity(memory, pass.velocity);
  const auto derivative = [&](int component, int axis, const Int3& cell) {
    const auto centred = [&](const Int3& at) { return velocity.at_centre(component, at); };
    return central_difference(grid, pass.velocity.components[component].ghosts, centred, cell, axis);
  };
  const std::array<Array*, 3> curl = arrays_of(memory, pass.curl);
  fill(memory[pass.magnitude], [&](const Int3& cell) {
    Vec3 value = {};
    const auto set = [&](int axis) {
      if (curl[axis] == nullptr) return;
      const int next = (axis + 1) % 3;
      const int last = (axis + 2) % 3;
      (*curl[axis])[cell] = value[axis] = derivative(last, next, cell) - derivative(next, last, cell);
    };
    set(0);
    set(1);
    set(2);
    return length(value);
  });
}

void run(Memory& memory, const Confine& pass) {
  const Grid& grid = pass.velocity.grid;
  const std::array<Array*, 3> curl = arrays_of(memory, pass.curl);
  const Array& magnitude = memory[pass.magnitude];
  const auto force = [&](int component, const Int3& cell) {
    Vec3 g = {};
    for_each_axis(grid, [&](int axis) {
      const auto next = [&](int direction) { return neighbour(grid, kZeroGradient, magnitude, cell, axis, direction); };
      g[axis] = (next(1) - next(-1)) / 2;
    });
    const auto curl_along = [&](int axis) { return curl[axis] != nullptr ? (*curl[axis])[cell] : 0; };
    const int next = (component + 1) % 3;
    const int last = (component + 2) % 3;
    const double divisor = length(g) + kConfinementSoftening * magnitude[cell];
    return divisor == 0 ? 0 : (g[next] * curl_along(last) - g[last] * curl_along(next)) / divisor;
  };
  Array forces(grid.cells);
  for (int component = 0; component < grid.dimensions; ++component) {
    fill(forces, [&](const Int3& cell) { return force(component, cell); });
    Array& array = memory[pass.velocity.components[component].field];
    fill_component(pass.velocity, component, array, [&](const Int3& sample) {
      const auto along = [&](const Int3& cell) { return forces[cell]; };
      return array[sample] + pass.gain * at_sample(pass.velocity, component, sample, along);
    });
  }
}

void run(Memory& memory, const Forces& pass) {
  const Velocity velocity = pass.result();
  const Grid& grid = velocity.grid;
  int unused_id = std::numeric_limits<int>::max();
  const auto temporary = [&] {
    const Field field{.id = unused_id--, .extent = grid.cells};
    memory.allocate(field);
    return field;
  };
  const std::array curl = {grid.dimensions == 3 ? temporary() : Field{}, grid.dimensions == 3 ? temporary() : Field{},
                           temporary()};
  const Field magnitude = temporary();

  for (int axis = 0; axis < grid.dimensions; ++axis) {
    run(memory, Copy{pass.buoyancy.velocity.components[axis].field, pass.velocity_to[axis]});
  }
  Buoyancy buoyancy = pass.buoyancy;
  buoyancy.velocity = velocity;
  run(memory, buoyancy);
  run(memory, Vorticity{velocity, curl, magnitude});
  run(memory, Confine{velocity, curl, magnitude, pass.gain});
  for (const Field& field : {curl[0], curl[1], curl[2], magnitude}) memory.release(field);
}

}  // namespace plumebench::reference
