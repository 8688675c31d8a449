// Single sweeps, the residual's norm, and copying.
#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/system.cuh"

namespace plumebench::cuda {
namespace {

/// Reads two values a cell and writes one.
template <int Dim, class T>
struct JacobiSweep {
  JacobiUpdate update;
  View<T> rhs;
  BoundedView<T> from;
  View<T> to;

  template <int N>
  DEVICE void operator()(const At<N>& at) const {
    const Run<N> b = rhs(at);
    Run<N> neighbours = 0;
    if (from.field) {
#pragma unroll
      for (int axis = 0; axis < Dim; ++axis) neighbours += from.next(at, axis, -1) + from.next(at, axis, 1);
    }
    to.store(at, update.add(update.source(b), neighbours));
  }
};

/// Relaxes one colour and copies the other. Reads two values a cell and writes one.
template <int Dim, class T>
struct RelaxColour {
  SystemView<Dim, T> system;
  View<T> from;
  View<T> to;
  int colour;
  float weight;

  DEVICE void operator()(const At<1>& at) const {
    float value = from.or_zero(at)[0];
    float divisor = system.level.shift;
#pragma unroll
    for (int axis = 0; axis < Dim; ++axis) divisor += system.level.coefficients(axis, at[axis]).divisor;
    const float change = weight * system.residual(from, at) * reciprocal(divisor);
    if ((at[0] + at[1] + at[2]) % 2 == colour && divisor != 0) value -= change;
    to.store(at, Run<1>(value));
  }
};

/// Reads two values a cell.
template <int Dim, class T>
struct SumResidual {
  SystemView<Dim, T> system;
  View<T> x;
  Sums sums;

  DEVICE float operator()(const At<1>& at) const {
    const float residual = system.residual(x, at);
    return residual * residual;
  }
};

template <class T>
struct CopyValues {
  View<T> from;
  View<T> to;

  template <int N>
  DEVICE void operator()(const At<N>& at) const {
    to.store(at, from(at));
  }
};

}  // namespace

Launch prepare(Device& device, const Jacobi& pass) {
  if (pass.sweeps > 1) return prepare_pipeline(device, pass);
  const Operator& op = pass.system.level.op;
  return with_storage(op.grid, pass.to, [&]<int Dim, class T>() {
    const JacobiSweep<Dim, T> work{JacobiUpdate(pass.system),
                                   {device, pass.system.rhs},
                                   {device, {pass.from, op.ghosts}, op.grid},
                                   {device, pass.to}};
    return over_cells<kFullRun<T>>(device, work, op.grid.cells);
  });
}

Launch prepare(Device& device, const HalfSweep& pass) {
  return with_storage(pass.system.level.op.grid, pass.to, [&]<int Dim, class T>() {
    const RelaxColour<Dim, T> work{
        {device, pass.system}, {device, pass.from}, {device, pass.to}, pass.colour, static_cast<float>(pass.weight)};
    return over_runs<1>(device, work, pass.to.extent);
  });
}

Launch prepare(Device& device, const Measure& pass) {
  return with_storage(pass.system.level.op.grid, pass.system.rhs, [&]<int Dim, class T>() {
    const SumResidual<Dim, T> work{{device, pass.system}, {device, pass.x}, {device, pass.squares}};
    return over_runs<1>(device, work, pass.system.rhs.extent);
  });
}

Launch prepare(Device& device, const Copy& pass) {
  return with_stored_type(pass.to, [&]<class T>(T) {
    return over_cells<kFullRun<T>>(device, CopyValues<T>{{device, pass.from}, {device, pass.to}}, pass.to.extent);
  });
}

}  // namespace plumebench::cuda
