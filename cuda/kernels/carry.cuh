// What Advect does at one cell. It reads the velocity through a *flow*, which samples either memory or a brick of it.
#pragma once

#include "cuda/kernels/sampling.cuh"
#include "cuda/kernels/velocity.cuh"

namespace plumebench::cuda {

template <class V, class Sampler, bool Midpoint>
struct Carry {
  static constexpr int kDim = V::kDim;
  static constexpr int kCentred = -1;

  struct Carried {
    Sampler from;
    View<typename V::Value> to;
    float decay;
    std::array<float, kSides> entering;
  };

  V velocity;
  std::array<Carried, kDim> components;
  std::array<Carried, kMaxScalars> scalars;
  std::array<View<typename V::Value>, kMaxScalars> scalar_inputs;
  int scalar_count;
  std::array<bool, kSides> admits;
  bool admits_any;
  float cells_per_speed;

  Carry(Device& device, const Advect& pass, const V& view)
      : velocity(view),
        scalar_count(static_cast<int>(pass.scalars.size())),
        admits(pass.admits),
        admits_any(std::ranges::count(pass.admits, true) > 0),
        cells_per_speed(static_cast<float>(pass.cells_per_speed)) {
    const auto carried = [&](const CarriedScalar& field) {
      Carried result{{device, field.from, pass.velocity.grid}, {device, field.to}, static_cast<float>(field.decay)};
      std::ranges::copy(field.entering, result.entering.begin());
      return result;
    };
    for (int axis = 0; axis < kDim; ++axis) {
      components[axis] = carried({pass.velocity.components[axis].field, pass.velocity_to[axis], pass.velocity_decay});
    }
    for (int i = 0; i < scalar_count; ++i) {
      scalars[i] = carried(pass.scalars[i]);
      scalar_inputs[i] = {device, pass.scalars[i].from};
    }
  }

  struct MemoryFlow {
    /// Whether to work out even the samples that are not needed, which spares the branches.
    static constexpr bool kCheap = false;

    const Carry& carry;
    At<1> at;

    /// A component's sample up to one step from the cell's own, wrapped or clamped.
    DEVICE float near(int component, const Int3& steps) const {
      const View<typename V::Value>& field = carry.velocity[component];
      const auto index = [&](int axis) {
        const int last = field.extent[axis] - 1;
        const bool wraps = carry.velocity.periodic[axis];
        if (steps[axis] < 0) return at[axis] > 0 ? at[axis] - 1 : wraps ? last : 0;
        if (steps[axis] > 0) return at[axis] < last ? at[axis] + 1 : wraps ? 0 : last;
        return V::kStaggered && axis < kDim ? min(at[axis], last) : at[axis];
      };
      return field(At<1>{{index(0), index(1), index(2)}})[0];
    }

    DEVICE float sample(int component, const Offset& offset) const {
      return carry.components[component].from(carry.components[V::kStaggered ? component : 0].from.locate(at, offset));
    }
  };

  /// One component of the velocity, where component `of` or the cell's centre lies.
  template <class Flow>
  static DEVICE float speed_at(const Flow& flow, int of, int component) {
    if (!V::kStaggered || of == component) return flow.near(component, {});
    const auto twice_centred = [&](int back) {
      const auto steps = [&](int axis, int on) { return (axis == component ? on : 0) - (axis == of ? back : 0); };
      return flow.near(component, {steps(0, 0), steps(1, 0), steps(2, 0)}) +
             flow.near(component, {steps(0, 1), steps(1, 1), steps(2, 1)});
    };
    return of == kCentred ? 0.5F * twice_centred(0) : 0.25F * (twice_centred(0) + twice_centred(1));
  }

  /// Where the fluid at that place was a step ago, relative to the place.
  template <class Flow>
  DEVICE Offset trace_back(const Flow& flow, int of) const {
    Offset start = {};
#pragma unroll
    for (int axis = 0; axis < kDim; ++axis) start[axis] = speed_at(flow, of, axis);
    Offset result = {};
#pragma unroll
    for (int component = 0; component < kDim; ++component) {
      Offset halfway = {};
#pragma unroll
      for (int axis = 0; axis < kDim; ++axis) {
        halfway[axis] = fmaf(-0.5F * cells_per_speed, start[axis], V::offset(of, axis) - V::offset(component, axis));
      }
      result[component] = -cells_per_speed * (Midpoint ? flow.sample(component, halfway) : start[component]);
    }
    return result;
  }

  DEVICE float with_entering_fluid(const Carried& scalar, const At<1>& at, const Offset& offset, float value) const {
#pragma unroll
    for (int side = 0; side < 2 * kDim; ++side) {
      const int axis = side / 2;
      const float beyond =
          side == low_side(axis) ? -at[axis] - offset[axis] : at[axis] - (velocity.cells[axis] - 1) + offset[axis];
      if (admits[side]) value = blend(value, scalar.entering[side], __saturatef(beyond));
    }
    return value;
  }

  template <class Flow>
  DEVICE void carry(const Flow& flow, const At<1>& at) const {
    const bool in_cells = at.within(velocity.cells);
    const Offset centred = Flow::kCheap || in_cells ? trace_back(flow, kCentred) : Offset{};
    float speeds[kDim] = {};
#pragma unroll
    for (int axis = 0; axis < kDim; ++axis) {
      if (!Flow::kCheap && (!at.within(components[axis].to.extent) || velocity.is_pinned(axis, at[axis]))) continue;
      speeds[axis] = components[axis].decay * flow.sample(axis, V::kStaggered ? trace_back(flow, axis) : centred);
    }
#pragma unroll
    for (int axis = 0; axis < kDim; ++axis) {
      components[axis].to.store(at, Run<1>(velocity.unless_pinned(axis, at[axis], speeds[axis])));
    }
    if (!in_cells) return;

    // Two at a time, so that the second's loads need not wait for the first's store.
    const auto stencil = scalars[0].from.locate(at, centred);
    const int index = scalars[0].to.index(at.cell);
#pragma unroll
    for (int first = 0; first < kMaxScalars && first < scalar_count; first += 2) {
      const bool pair = first + 1 < kMaxScalars && first + 1 < scalar_count;
      std::array<float, 2> values = {};
      if (pair) {
        values = {scalars[first].from(stencil), scalars[min(first + 1, kMaxScalars - 1)].from(stencil)};
      } else {
        values[0] = scalars[first].from(stencil);
      }
#pragma unroll
      for (int k = 0; k < 2 && (k == 0 || pair); ++k) {
        const Carried& scalar = scalars[first + k];
        if (admits_any) values[k] = with_entering_fluid(scalar, at, centred, values[k]);
        store_run(scalar.to.data + index, Run<1>(scalar.decay * values[k]));
      }
    }
  }

  DEVICE void operator()(const At<1>& at) const { carry(MemoryFlow{*this, at}, at); }
};

/// Calls `make` with the Carry that samples exactly on this grid.
template <bool Midpoint, class V, class Make>
Launch with_exact_carry(Device& device, const Advect& pass, const V& velocity, const Make& make) {
  bool clamps = true;
  for (int axis = 0; axis < V::kDim; ++axis) clamps = clamps && !velocity.periodic[axis] && velocity.cells[axis] > 1;
  return clamps ? make(Carry<V, ClampedSampler<V::kDim, typename V::Value>, Midpoint>(device, pass, velocity))
                : make(Carry<V, WrappingSampler<V::kDim, typename V::Value>, Midpoint>(device, pass, velocity));
}

/// For a staggered 3D grid, `rk2` and exact sampling. Empty if the card has too little shared memory.
Launch prepare_bricks(Device& device, const Advect& pass);

}  // namespace plumebench::cuda
