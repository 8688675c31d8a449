// The passes on either side of the pressure solve. `P` is the type of the solver's fields.
#include "cuda/kernels/velocity.cuh"

namespace plumebench::cuda {
namespace {

/// rhs = scale * div(velocity) - pressure_scale * A pressure, and the sum of the squared divergence. In 3D it reads
/// four values a cell and writes one.
template <class V, class P>
struct FindDivergence {
  V velocity;
  BoundedView<P> pressure;
  View<P> rhs;
  Sums sums;
  float scale;
  float pressure_scale;
  float norm_scale;

  template <int N>
  DEVICE float operator()(const At<N>& at) const {
    Run<N> divergence = 0;
#pragma unroll
    for (int axis = 0; axis < V::kDim; ++axis) {
      const auto& component = velocity.components[axis];
      const Run<N> high = component.next(at, axis, 1);
      divergence += V::kStaggered ? high - component.field(at) : 0.5F * (high - component.next(at, axis, -1));
    }
    Run<N> stored = 0;
    if (pressure.field) stored = pressure.template laplacian<V::kDim>(at);
    rhs.store(at, scale * divergence - pressure_scale * stored);
    return sum_of_squares(norm_scale * divergence, at, rhs.extent);
  }
};

/// In place: velocity -= scale * (grad(pressure) + grad(correction)); pressure_to = pressure + correction. In 3D it
/// reads five values a cell and writes four.
template <class V, class P>
struct SubtractGradient {
  V velocity;
  BoundedView<P> correction;
  BoundedView<P> pressure;
  View<P> pressure_to;
  float scale;

  template <int N>
  DEVICE Run<N> gradient(const BoundedView<P>& p, const At<N>& at, int axis) const {
    if (!V::kStaggered) return 0.5F * (p.next(at, axis, 1) - p.next(at, axis, -1));
    const Flanks<N> sides = velocity.flanks(axis, at, p.field, p.field(velocity.nearest_cells(at)), p.rules);
    return sides.after - sides.before;
  }

  template <int N>
  DEVICE void operator()(const At<N>& at) const {
    std::array<Run<N>, V::kDim> old;
    std::array<Run<N>, V::kDim> slope;
#pragma unroll
    for (int axis = 0; axis < V::kDim; ++axis) {
      old[axis] = velocity[axis].or_zero(at);
      slope[axis] = gradient(correction, at, axis);
    }
    if (pressure.field) {
#pragma unroll
      for (int axis = 0; axis < V::kDim; ++axis) slope[axis] += gradient(pressure, at, axis);
      const At<N> cells = velocity.nearest_cells(at);
      pressure_to.store(at, pressure.field(cells) + correction.field(cells));
    }
#pragma unroll
    for (int axis = 0; axis < V::kDim; ++axis) velocity.store(axis, at, old[axis] - scale * slope[axis]);
  }
};

/// Calls `make(velocity, P{})`. The solver's fields are never narrower than the flow's.
template <class Make>
Launch with_formats(const Device& device, const Velocity& velocity, const Field& solver_field, const Make& make) {
  return with_velocity(device, velocity, [&]<class V>(const V& view) {
    return solver_field.format == Format::fp32 ? make(view, float{}) : make(view, typename V::Value{});
  });
}

}  // namespace

Launch prepare(Device& device, const Divergence& pass) {
  return with_formats(device, pass.velocity, pass.rhs, [&]<class V, class P>(const V& velocity, P) {
    const FindDivergence<V, P> work{velocity,
                                    {device, pass.pressure, pass.velocity.grid},
                                    {device, pass.rhs},
                                    {device, pass.squares},
                                    static_cast<float>(pass.scale),
                                    static_cast<float>(pass.pressure_scale),
                                    static_cast<float>(pass.norm_scale)};
    return over_cells<kFullRun<P>>(device, work, velocity.cells);
  });
}

Launch prepare(Device& device, const Gradient& pass) {
  return with_formats(device, pass.velocity, pass.correction.field, [&]<class V, class P>(const V& velocity, P) {
    const SubtractGradient<V, P> work{velocity,
                                      {device, pass.correction, pass.velocity.grid},
                                      {device, {pass.pressure, pass.correction.ghosts}, pass.velocity.grid},
                                      {device, pass.pressure_to},
                                      static_cast<float>(pass.scale)};
    return over_cells<kFullRun<P>>(device, work, velocity.samples());
  });
}

}  // namespace plumebench::cuda
