// Where velocity samples lie, in either layout.
#pragma once

#include <algorithm>

#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/sides.cuh"

namespace plumebench::cuda {

/// A quantity at the two cell centres on either side of a sample.
template <int N>
struct Flanks {
  Run<N> before;
  Run<N> after;
};

template <int Dim, bool Staggered, class T>
struct VelocityView {
  static constexpr int kDim = Dim;
  static constexpr bool kStaggered = Staggered;
  using Value = T;

  struct Pin {
    int index = -1;
    float value = 0;
  };

  Int3 cells;
  Periodic periodic;
  std::array<BoundedView<T>, Dim> components;
  std::array<Pin, 2 * Dim> pins;

  VelocityView(const Device& device, const Velocity& velocity)
      : cells(velocity.grid.cells), periodic(velocity.grid.periodic) {
    for (int axis = 0; axis < Dim; ++axis) components[axis] = {device, velocity.components[axis], velocity.grid};
    for (int side = 0; side < 2 * Dim; ++side) {
      const Ghost& ghost = velocity.components[side / 2].ghosts[side];
      if (ghost.fixes_value()) pins[side] = {side % 2 * cells[side / 2], static_cast<float>(ghost.fixed_value())};
    }
  }

  /// The box that holds every component's samples.
  Int3 samples() const {
    Int3 extent = cells;
    for (int axis = 0; axis < Dim; ++axis) extent[axis] = components[axis].field.extent[axis];
    return extent;
  }

  DEVICE const View<T>& operator[](int component) const { return components[component].field; }

  /// The position of a component's sample along an axis, relative to the centre of the cell with the same index.
  static constexpr DEVICE float offset(int component, int axis) { return Staggered && component == axis ? -0.5F : 0; }

  DEVICE bool is_pinned(int component, int index) const {
    return Staggered && (index == pins[low_side(component)].index || index == pins[high_side(component)].index);
  }

  /// `value`, unless the sample with this index along its own axis is pinned to its side's value.
  DEVICE float unless_pinned(int component, int index, float value) const {
    if (!Staggered) return value;
    const Pin low = pins[low_side(component)];
    const Pin high = pins[high_side(component)];
    value = index == low.index ? low.value : value;
    return index == high.index ? high.value : value;
  }

  template <int N>
  DEVICE void store(int component, const At<N>& at, const Run<N>& run) const {
    (*this)[component].store(
        at, Run<N>::of([&](int i) { return unless_pinned(component, at.index(component, i), run[i]); }));
  }

  template <int N>
  DEVICE Run<N> at_centre(int component, const At<N>& at) const {
    const View<T>& field = (*this)[component];
    const Run<N> own = field(at);
    if (!Staggered) return own;
    return 0.5F * (own + neighbour(field, own, field.extent, periodic, NoGhosts{}, at, component, 1));
  }

  /// The nearest run of cells. The last samples of a staggered component lie one beyond them.
  template <int N>
  DEVICE At<N> nearest_cells(const At<N>& at) const {
    if (!Staggered) return at;
    return {{min(at[0], (cells[0] - 1) / N * N), min(at[1], cells[1] - 1), min(at[2], cells[2] - 1)}};
  }

  /// For a staggered component's samples at `at`, given `own`, the value at the nearest cells.
  template <int N, class Centred, class Rules = NoGhosts>
  DEVICE Flanks<N> flanks(int component, const At<N>& at, const Centred& value, const Run<N>& own,
                          const Rules& rules = {}) const {
    const At<N> place = nearest_cells(at).with(component, at[component]);
    const Run<N> before = neighbour(value, own, cells, periodic, rules, place, component, -1);
    return {before, Run<N>::of([&](int i) {
              return at.index(component, i) < cells[component] ? own[i] : rules.beyond(high_side(component), before[i]);
            })};
  }

  /// A quantity given at cell centres, averaged to a component's samples.
  template <int N, class Centred>
  DEVICE Run<N> at_samples(int component, const At<N>& at, const Centred& value, const Run<N>& own) const {
    if (!Staggered) return own;
    const Flanks<N> sides = flanks(component, at, value, own);
    return 0.5F * (sides.before + sides.after);
  }
};

/// Calls `make` with the VelocityView of the velocity's dimensions, layout and format.
template <class Make>
Launch with_velocity(const Device& device, const Velocity& velocity, const Make& make) {
  return with_storage(velocity.grid, velocity.components[0].field, [&]<int Dim, class T>() {
    return velocity.staggered ? make(VelocityView<Dim, true, T>(device, velocity))
                              : make(VelocityView<Dim, false, T>(device, velocity));
  });
}

}  // namespace plumebench::cuda
