// The passes on either side of the pressure solve. `P` is the type of the solver's fields.
#include "cuda/kernels/velocity.cuh"
#include "cuda/kernels/walls.cuh"

namespace plumebench::cuda {
namespace {

/// rhs = scale * div(velocity) - pressure_scale * A pressure, and the sum of the squared divergence. In 3D it reads
/// four values a cell and writes one.
template <class V, class P, bool Shaped>
struct FindDivergence {
  /// A staggered velocity holds its walls and inflows in its own samples.
  static constexpr bool kShapedVelocity = Shaped && !V::kStaggered;

  std::array<ViewWithSides<kShapedVelocity, typename V::Value>, V::kDim> components;
  ViewWithSides<Shaped, P> pressure;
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
      const auto& component = components[axis];
      const Run<N> high = component.next(at, axis, 1);
      divergence += V::kStaggered ? high - component.field(at) : 0.5F * (high - component.next(at, axis, -1));
    }
    Run<N> stored = 0;
    if (pressure.field) stored = laplacian<V::kDim>(pressure, at);
    if constexpr (Shaped) {
      const Codes<N> codes = pressure.walls.codes(at);
      divergence = codes.select(wall_code::kSolid, 0, divergence);
      stored = codes.select(wall_code::kSolid, 0, stored);
    }
    rhs.store(at, scale * divergence - pressure_scale * stored);
    return sum_of_squares(norm_scale * divergence, at, rhs.extent);
  }
};

/// In place: velocity -= scale * (grad(pressure) + grad(correction)); pressure_to = pressure + correction. In 3D it
/// reads five values a cell and writes four.
template <class V, class P, bool Shaped>
struct SubtractGradient {
  V velocity;
  ViewWithSides<Shaped, P> correction;
  ViewWithSides<Shaped, P> pressure;
  View<P> pressure_to;
  float scale;

  template <int N>
  DEVICE Run<N> gradient(const ViewWithSides<Shaped, P>& p, const At<N>& at, int axis) const {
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

template <bool Shaped, class P, class V>
Launch prepare_divergence(Device& device, const Divergence& pass, const V& velocity) {
  using Work = FindDivergence<V, P, Shaped>;
  const auto& [grid, staggered, components, walls] = pass.velocity;
  Work work{{},
            view_with_sides<Shaped, P>(device, pass.pressure, grid, {walls}),
            {device, pass.rhs},
            {device, pass.squares},
            static_cast<float>(pass.scale),
            static_cast<float>(pass.pressure_scale),
            static_cast<float>(pass.norm_scale)};
  for (int axis = 0; axis < V::kDim; ++axis) {
    work.components[axis] =
        view_with_sides<Work::kShapedVelocity, typename V::Value>(device, components[axis], grid, {walls, -1});
  }
  return over_cells<Shaped ? 4 : kFullRun<P>>(device, work, velocity.cells);
}

template <bool Shaped, class P, class V>
Launch prepare_gradient(Device& device, const Gradient& pass, const V& velocity) {
  const auto view = [&](const Field& field) {
    return view_with_sides<Shaped, P>(device, {field, pass.correction.ghosts}, pass.velocity.grid,
                                      {pass.velocity.walls});
  };
  const SubtractGradient<V, P, Shaped> work{velocity,
                                            view(pass.correction.field),
                                            view(pass.pressure),
                                            {device, pass.pressure_to},
                                            static_cast<float>(pass.scale)};
  return over_cells<Shaped ? 4 : kFullRun<P>>(device, work, velocity.samples());
}

}  // namespace

Launch prepare(Device& device, const Divergence& pass) {
  const bool shaped = pass.velocity.walls || (!pass.velocity.staggered && has_parabolic_inflow(pass.velocity));
  return with_formats(device, pass.velocity, pass.rhs, [&]<class V, class P>(const V& velocity, P) {
    return shaped ? prepare_divergence<true, P>(device, pass, velocity)
                  : prepare_divergence<false, P>(device, pass, velocity);
  });
}

Launch prepare(Device& device, const Gradient& pass) {
  return with_formats(device, pass.velocity, pass.correction.field, [&]<class V, class P>(const V& velocity, P) {
    return pass.velocity.walls ? prepare_gradient<!V::kStaggered, P>(device, pass, velocity)
                               : prepare_gradient<false, P>(device, pass, velocity);
  });
}

}  // namespace plumebench::cuda
