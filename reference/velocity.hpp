// Where velocity samples lie, in either layout.
#pragma once

#include <optional>

#include "reference/array.hpp"

namespace plumebench::reference {

inline constexpr Ghosts kZeroGradient = {};

class VelocityView {
 public:
  VelocityView(Memory& memory, const Velocity& velocity) : velocity_(velocity) {
    for (int axis = 0; axis < velocity.grid.dimensions; ++axis)
      arrays_[axis] = &memory[velocity.components[axis].field];
  }

  Array& operator[](int component) const { return *arrays_[component]; }

  /// The position of a component's sample relative to the centre of the cell with the same index.
  [[nodiscard]] Vec3 offset(int component) const {
    Vec3 offset = {};
    if (velocity_.staggered) offset[component] = -0.5;
    return offset;
  }

  [[nodiscard]] double at_centre(int component, const Int3& cell) const {
    const Array& array = *arrays_[component];
    if (!velocity_.staggered) return array[cell];
    return (array[cell] + neighbour(velocity_.grid, kZeroGradient, array, cell, component, 1)) / 2;
  }

 private:
  const Velocity& velocity_;
  std::array<Array*, 3> arrays_ = {};
};

/// `walls` may be null, here and below.
inline bool is_solid(const Array* walls, const Int3& cell) {
  return walls != nullptr && (static_cast<int>((*walls)[cell]) & wall_code::kSolid) != 0;
}

/// How many of a sample's two cells are solid. One that is not staggered, or lies on a side, counts its cell twice.
inline int solid_flanks(const Grid& grid, const Array* walls, int staggered_axis, const Int3& sample) {
  if (walls == nullptr) return 0;
  const auto count = [&](const Int3& cell) { return is_solid(walls, wrap_or_clamp(grid, grid.cells, cell)) ? 1 : 0; };
  return count(sample) + count(moved(sample, staggered_axis, -1));
}

inline bool is_blocked(const Grid& grid, const Array* walls, int staggered_axis, const Int3& sample) {
  return solid_flanks(grid, walls, staggered_axis, sample) > 0;
}

/// A field's neighbours where there may be walls: one inside a solid is `factor` times the sample itself.
struct WalledField {
  const Grid& grid;
  const Ghosts& ghosts;
  const Array& values;
  const Array* walls = nullptr;
  double factor = 1;
  int staggered_axis = kNotStaggered;

  [[nodiscard]] double next(const Int3& sample, int axis, int direction) const {
    if (walls == nullptr) return neighbour(grid, ghosts, values, sample, axis, direction);
    const Int3 other = moved(sample, axis, direction);
    const bool exists = grid.periodic[axis] || (other[axis] >= 0 && other[axis] < values.extent[axis]);
    const bool inside = exists && axis != staggered_axis && solid_flanks(grid, walls, staggered_axis, other) == 2;
    return inside ? factor * values[sample] : neighbour(grid, ghosts, values, sample, axis, direction);
  }

  [[nodiscard]] double laplacian(const Int3& sample) const {
    if (walls == nullptr) return reference::laplacian(grid, ghosts, values, sample);
    double sum = 0;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      for (const int direction : {-1, 1}) sum += next(sample, axis, direction) - values[sample];
    }
    return sum;
  }
};

inline std::optional<double> pinned_value(const Velocity& velocity, int component, const Int3& sample) {
  const int index = sample[component];
  if (!velocity.staggered || (index > 0 && index < velocity.grid.cells[component])) return std::nullopt;
  const Ghost& ghost = velocity.components[component].ghosts[index == 0 ? low_side(component) : high_side(component)];
  return ghost.fixes_value() ? std::optional(ghost.fixed_value()) : std::nullopt;
}

/// A quantity given at cell centres, averaged to a sample of a component.
template <class Value>
double at_sample(const Velocity& velocity, int component, const Int3& sample, const Value& value) {
  if (!velocity.staggered) return value(sample);
  const Grid& grid = velocity.grid;
  return (value(wrap_or_clamp(grid, grid.cells, moved(sample, component, -1))) +
          value(wrap_or_clamp(grid, grid.cells, sample))) /
         2;
}

/// Sets a component to `value(sample)`, except where it is pinned.
template <class Value>
void fill_component(const Velocity& velocity, int component, Array& array, const Value& value) {
  fill(array, [&](const Int3& sample) {
    const std::optional<double> pinned = pinned_value(velocity, component, sample);
    return pinned ? *pinned : value(sample);
  });
}

}  // namespace plumebench::reference
