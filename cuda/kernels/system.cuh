// A level's coefficients, and the formulas that plain and fused kernels share. See Line in solvers/level.hpp.
#pragma once

#include "cuda/kernels/sides.cuh"

namespace plumebench::cuda {

struct alignas(16) Coefficients {
  float low;
  float high;
  float divisor;
  float share;
};

struct alignas(8) Interpolation {
  float parent;
  float uncle;

  DEVICE float operator()(float at_parent, float at_uncle) const {
    return fmaf(parent, at_parent, __fmul_rn(uncle, at_uncle));
  }
};

struct LevelView {
  Int3 cells;
  Periodic periodic;
  float shift;
  std::array<const float*, 3> lines;

  LevelView(const Device& device, const Level& level)
      : cells(level.op.grid.cells), periodic(level.op.grid.periodic), shift(static_cast<float>(level.op.shift)) {
    lines[0] = device.memory.data<float>(level.lines);
    for (const int axis : {0, 1}) lines[axis + 1] = lines[axis] + cells[axis] * kLineWidth;
  }

  DEVICE Coefficients coefficients(int axis, int index) const {
    return *reinterpret_cast<const Coefficients*>(lines[axis] + index * kLineWidth);
  }
  DEVICE Interpolation interpolation(int axis, int index) const {
    return *reinterpret_cast<const Interpolation*>(lines[axis] + index * kLineWidth + 4);
  }
};

/// Takes one axis's part of A x off a residual. Differences of close values are exact, so the residual keeps its
/// accuracy on a large smooth solution.
DEVICE float less_couplings(float residual, const Coefficients& line, float low, float self, float high) {
  return fmaf(line.high, self - high, fmaf(line.low, self - low, residual));
}

struct ZeroOutside {
  bool wraps;
  DEVICE float beyond(int /*side*/, float value) const { return wraps ? value : 0; }
};

template <int Dim, class T>
struct SystemView {
  LevelView level;
  View<T> rhs;
  float rhs_scale;

  SystemView(const Device& device, const System& system)
      : level(device, system.level), rhs(device, system.rhs), rhs_scale(static_cast<float>(system.rhs_scale)) {}

  /// b - A x. An absent `x` is zero.
  DEVICE float residual(const View<T>& x, const At<1>& at) const {
    float value = rhs_scale * rhs(at)[0];
    if (!x) return value;
    const Run<1> self = x(at);
    value += level.shift * self[0];
#pragma unroll
    for (int axis = 0; axis < Dim; ++axis) {
      const auto next = [&](int direction) {
        return neighbour(x, self, level.cells, level.periodic, ZeroOutside{level.periodic[axis]}, at, axis,
                         direction)[0];
      };
      value = less_couplings(value, level.coefficients(axis, at[axis]), next(-1), self[0], next(1));
    }
    return value;
  }
};

/// The Jacobi update, (sum of neighbours - b) / divisor, in two parts: a pipeline meets the last neighbour a plane
/// later.
struct JacobiUpdate {
  float inverse_divisor;
  float source_scale;

  explicit JacobiUpdate(const System& system) {
    const double inverse = 1 / (2 * system.level.op.grid.dimensions + system.level.op.shift);
    inverse_divisor = static_cast<float>(inverse);
    source_scale = static_cast<float>(-system.rhs_scale * inverse);
  }

  template <int N>
  DEVICE Run<N> source(const Run<N>& rhs) const {
    return source_scale * rhs;
  }
  template <int N>
  DEVICE Run<N> add(const Run<N>& partial, const Run<N>& neighbours) const {
    return Run<N>::of([&](int i) { return fmaf(inverse_divisor, neighbours[i], partial[i]); });
  }
};

}  // namespace plumebench::cuda
