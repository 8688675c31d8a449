// What the fused red-black kernels share. Cells outside the grid hold zero, and an infinite divisor keeps them so.
#pragma once

#include "cuda/kernels/sums.cuh"
#include "cuda/kernels/tile.cuh"

namespace plumebench::cuda {

/// The line of a cell that is as wide as its neighbours, and far from any side.
DEVICE Coefficients uniform_line() { return {1, 1, 2, 0.5F}; }
DEVICE Interpolation uniform_interpolation() { return {0.75F, 0.25F}; }

/// A plain weighted sum is half the work of differences, and good enough for all but a pass's last sweep. Where the
/// divisor is the diagonal, a cell's own value cancels, and the neighbours' sum alone will do.
enum class Form { neighbours, weighted_sum, differences };

/// Takes one axis's couplings off a residual. A weighted sum leaves the cell's own value to the caller.
template <Form F>
DEVICE float less_neighbours(float residual, const Coefficients& line, float low, float self, float high) {
  if (F == Form::differences) return less_couplings(residual, line, low, self, high);
  return fmaf(-line.high, high, fmaf(-line.low, low, residual));
}

template <class T>
DEVICE float as_stored(float value) {
  return static_cast<float>(static_cast<T>(value));
}

/// From a thread's two parents, with the coarse cell beyond each, to its four cells.
template <class Weights>
DEVICE Quad along_row(const Quad& coarse, const Weights& weights_of) {
  return Quad::of([&](int i) { return weights_of(i)(coarse[1 + i / 2], coarse[i / 2 + 2 * (i % 2)]); });
}

template <class T>
struct SmoothJob {
  LevelView level;
  const T* rhs;
  const T* from;
  T* to;
  View<float> correction;
  View<float> coarse_rhs;
  Sums sums;
  float rhs_scale;
  float inverse_weight;
  int sweeps;
  bool residual;
  Tiles tiles;

  SmoothJob(Device& device, const Smooth& pass)
      : level(device, pass.system.level),
        rhs(device.memory.data<T>(pass.system.rhs)),
        from(device.memory.data<T>(pass.from)),
        to(device.memory.data<T>(pass.to)),
        correction(device, pass.correction),
        coarse_rhs(device, pass.coarse_rhs),
        sums(device, pass.residual_squares, pass.rhs_squares),
        rhs_scale(static_cast<float>(pass.system.rhs_scale)),
        inverse_weight(static_cast<float>(1 / pass.weight)),
        sweeps(pass.sweeps),
        residual(takes_residual(pass)) {}

  /// Whether the indices [begin, end) all have uniform lines. A narrow last cell affects the two coarse cells before
  /// it.
  DEVICE bool is_uniform(int axis, int begin, int end) const { return begin >= 1 && end <= level.cells[axis] - 4; }

  /// With the weight and, once, the shift folded into the divisor.
  template <bool Uniform = false>
  DEVICE Coefficients line(int axis, int index) const {
    Coefficients line = uniform_line();
    if (!Uniform) {
      index = tiles.grid_index(axis, index);
      line = level.coefficients(axis, max(index, 0));
      if (index < 0) line = {0, 0, INFINITY, 0};
    }
    line.divisor = __fmul_rn(axis == 0 ? line.divisor + level.shift : line.divisor, inverse_weight);
    return line;
  }

  template <bool Uniform = false>
  DEVICE Interpolation interpolation(int axis, int index) const {
    if (Uniform) return uniform_interpolation();
    index = tiles.grid_index(axis, index);
    const Interpolation weights = level.interpolation(axis, max(index, 0));
    return {index < 0 ? 0 : weights.parent, index < 0 ? 0 : weights.uncle};
  }

  /// Outside the grid any index will do: the weight is zero.
  DEVICE int coarse_index(int axis, int index) const {
    return wrap_or_clamp(index, correction.extent[axis], level.periodic[axis]);
  }

  /// Of the cell before a thread's parents, of the pair of them, and of the cell after.
  DEVICE std::array<int, 3> coarse_columns(const Place& place) const {
    const int parent = place.cell[0] >> 1;
    return {coarse_index(0, parent - 1), coarse_index(0, parent) & ~1, coarse_index(0, parent + 2)};
  }
};

}  // namespace plumebench::cuda
