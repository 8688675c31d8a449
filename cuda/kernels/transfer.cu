// Plain passes between a level and the next coarser one.
#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/system.cuh"

namespace plumebench::cuda {
namespace {

/// The corners of a square or cube are numbered by their bits.
DEVICE int corner_bit(int corner, int axis) { return (corner >> axis) & 1; }

/// A thread averages the residual over one coarse cell. Reads two values a fine cell.
template <int Dim, class T>
struct RestrictResidual {
  SystemView<Dim, T> system;
  View<T> x;
  View<float> coarse_rhs;

  DEVICE void operator()(const At<1>& parent) const {
    float average = 0;
#pragma unroll
    for (int corner = 0; corner < 1 << Dim; ++corner) {
      const auto index = [&](int axis) { return 2 * parent[axis] + corner_bit(corner, axis); };
      const At<1> child{{index(0), index(1), index(2)}};
      if (!child.within(x.extent)) continue;
      float share = 1;
#pragma unroll
      for (int axis = 0; axis < Dim; ++axis) share *= system.level.coefficients(axis, child[axis]).share;
      average += share * system.residual(x, child);
    }
    coarse_rhs.store(parent, Run<1>(4 * average));
  }
};

/// In place: x += the correction, interpolated linearly. Reads one value a cell and writes one.
template <int Dim, class T>
struct AddCorrection {
  LevelView level;
  View<float> correction;
  View<T> x;

  DEVICE void operator()(const At<1>& at) const {
    float corners[1 << Dim];
#pragma unroll
    for (int corner = 0; corner < 1 << Dim; ++corner) {
      const auto index = [&](int axis) {
        const int towards_uncle = 2 * (at[axis] % 2) - 1;
        return wrap_or_clamp(at[axis] / 2 + corner_bit(corner, axis) * towards_uncle, correction.extent[axis],
                             level.periodic[axis]);
      };
      corners[corner] = correction(At<1>{{index(0), index(1), index(2)}})[0];
    }
    // Each axis halves the number of corners.
#pragma unroll
    for (int axis = 0; axis < Dim; ++axis) {
      const Interpolation between = level.interpolation(axis, at[axis]);
#pragma unroll
      for (int k = 0; k < 1 << (Dim - 1 - axis); ++k) corners[k] = between(corners[2 * k], corners[2 * k + 1]);
    }
    x.store(at, x(at) + corners[0]);
  }
};

}  // namespace

Launch prepare(Device& device, const Restrict& pass) {
  return with_storage(pass.system.level.op.grid, pass.x, [&]<int Dim, class T>() {
    const RestrictResidual<Dim, T> work{{device, pass.system}, {device, pass.x}, {device, pass.coarse_rhs}};
    return over_runs<1>(device, work, pass.coarse_rhs.extent);
  });
}

Launch prepare(Device& device, const Prolong& pass) {
  return with_storage(pass.level.op.grid, pass.x, [&]<int Dim, class T>() {
    const AddCorrection<Dim, T> work{{device, pass.level}, {device, pass.correction}, {device, pass.x}};
    return over_runs<1>(device, work, pass.x.extent);
  });
}

}  // namespace plumebench::cuda
