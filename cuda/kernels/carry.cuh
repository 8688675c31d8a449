// What Advect and Sharpen do at one cell. They read the velocity through a *flow*, which samples either memory or a
// brick of it.
#pragma once

#include "cuda/kernels/velocity.cuh"
#include "cuda/kernels/walled_sampler.cuh"

namespace plumebench::cuda {

inline const Advect& advect_of(const Advect& pass) { return pass; }
inline const Advect& advect_of(const Sharpen& pass) { return pass.advect; }

template <class V, class Sampler, bool Midpoint, class Pass = Advect>
struct Carry {
  using T = typename V::Value;
  static constexpr int kDim = V::kDim;
  static constexpr int kCentred = kNotStaggered;
  static constexpr bool kSharpens = std::is_same_v<Pass, Sharpen>;
  static constexpr bool kWalled = std::is_same_v<Sampler, WalledSampler<kDim, T>>;

  struct Carried {
    Sampler from;
    View<T> to;
    float decay;
    std::array<float, kSides> entering;
  };

  struct Predicted {
    Sampler sampler;
    const T* values;
  };

  V velocity;
  std::array<Carried, kDim> components;
  std::array<Carried, kMaxScalars> scalars;
  std::array<View<T>, kMaxScalars> scalar_inputs;
  std::array<Predicted, kSharpens ? kDim + kMaxScalars : 1> predictions;
  int scalar_count;
  std::array<bool, kSides> admits;
  bool admits_any;
  float cells_per_speed;
  /// How far along the trace back, and the one ahead, the velocity is taken, in cells per speed.
  float looking_back;
  float looking_ahead;

  Carry(Device& device, const Pass& whole, const V& view) : velocity(view) {
    const Advect& pass = advect_of(whole);
    scalar_count = static_cast<int>(pass.scalars.size());
    admits = pass.admits;
    admits_any = std::ranges::count(pass.admits, true) > 0;
    cells_per_speed = static_cast<float>(pass.cells_per_speed);
    looking_back = pass.midpoint ? static_cast<float>(-pass.lookback * pass.cells_per_speed) : 0;
    looking_ahead = cells_per_speed + looking_back;

    const auto sampler = [&](const Field& field, int index) {
      return Sampler(device, {field, pass.velocity, index < kDim ? start_axis(index) : kCentred, index >= kDim});
    };
    for (int index = 0; index < kDim + scalar_count; ++index) {
      const bool scalar = index >= kDim;
      const CarriedScalar field =
          scalar ? pass.scalars[index - kDim]
                 : CarriedScalar{pass.velocity.components[index].field, pass.velocity_to[index], pass.velocity_decay};
      Carried& carried = scalar ? scalars[index - kDim] : components[index];
      carried = {sampler(field.from, index), {device, field.to}, static_cast<float>(field.decay)};
      std::ranges::copy(field.entering, carried.entering.begin());
      if (scalar) scalar_inputs[index - kDim] = {device, field.from};
      if constexpr (kSharpens) {
        const Field& predicted = scalar ? whole.scalars_predicted[index - kDim] : whole.velocity_predicted[index];
        predictions[index] = {sampler(predicted, index), device.memory.data<T>(predicted)};
      }
    }
  }

  static constexpr __host__ DEVICE int start_axis(int of) { return V::kStaggered ? of : kCentred; }

  struct MemoryFlow {
    /// Whether to work out even the samples that are not needed, which spares the branches.
    static constexpr bool kCheap = std::is_same_v<Sampler, TextureSampler<kDim, T>>;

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

    DEVICE auto locate(int component, const Offset& offset, int of) const {
      return carry.components[V::kStaggered ? component : 0].from.locate(at, offset, start_axis(of));
    }
    DEVICE float sample(int component, const Offset& offset, int of) const {
      return carry.components[component].from(locate(component, offset, of));
    }
    DEVICE Range range(int component, const Offset& offset) const {
      return carry.components[component].from.range(locate(component, offset, component));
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

  /// Where the fluid at that place was a step ago and, if it sharpens, will be in one; relative to the place.
  struct Traces {
    Offset back;
    Offset ahead;
  };

  template <class Flow>
  DEVICE Traces traces_from(const Flow& flow, int of) const {
    Offset start = {};
#pragma unroll
    for (int axis = 0; axis < kDim; ++axis) start[axis] = speed_at(flow, of, axis);
    const auto trace = [&](float time, float look, bool looks) {
      Offset result = {};
#pragma unroll
      for (int component = 0; component < kDim; ++component) {
        Offset partway = {};
#pragma unroll
        for (int axis = 0; axis < kDim; ++axis)
          partway[axis] = fmaf(look, start[axis], V::offset(of, axis) - V::offset(component, axis));
        const float speed = looks ? flow.sample(component, partway, of) : start[component];
        result[component] = time * (kWalled ? blend(speed, start[component], kOwnVelocityShare) : speed);
      }
      return result;
    };
    return {trace(-cells_per_speed, looking_back, Midpoint),
            kSharpens ? trace(cells_per_speed, looking_ahead, looking_ahead != 0) : Offset{}};
  }

  /// For the field with this number, among the components and then the scalars.
  template <class Stencil>
  DEVICE float sharpened(int number, int index, float own, const Range& range, const Stencil& ahead) const {
    const auto predicted = static_cast<float>(predictions[number].values[index]);
    const float corrected = fmaf(0.5F, own - predictions[number].sampler(ahead), predicted);
    // Written so that a NaN stays.
    const float least = fminf(range.least, predicted);
    const float most = fmaxf(range.most, predicted);
    return corrected < least ? least : corrected > most ? most : corrected;
  }

  template <class Flow>
  DEVICE float carried_speed(const Flow& flow, const At<1>& at, int axis, const Traces& traces) const {
    if constexpr (kSharpens) {
      const View<T>& to = components[axis].to;
      const At<1> own = at.within(to.extent) ? at : At<1>{};
      return sharpened(axis, to.index(own.cell), flow.near(axis, {}), flow.range(axis, traces.back),
                       predictions[axis].sampler.locate(own, traces.ahead, start_axis(axis)));
    } else {
      return flow.sample(axis, traces.back, axis);
    }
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

  DEVICE bool is_blocked(const At<1>& at, int of) const {
    if constexpr (kWalled) return components[0].from.walls.blocks(at, start_axis(of));
    return false;
  }

  template <class Flow>
  DEVICE void carry(const Flow& flow, const At<1>& at) const {
    const bool in_cells = at.within(velocity.cells);
    const bool solid = !Flow::kCheap && is_blocked(at, kCentred);
    const Traces centred = Flow::kCheap || (in_cells && !solid) ? traces_from(flow, kCentred) : Traces{};
    float speeds[kDim] = {};
#pragma unroll
    for (int axis = 0; axis < kDim; ++axis) {
      if (!Flow::kCheap && (!at.within(components[axis].to.extent) || is_blocked(at, axis))) continue;
      if (Flow::kCheap || !velocity.is_pinned(axis, at[axis])) {
        speeds[axis] =
            components[axis].decay * carried_speed(flow, at, axis, V::kStaggered ? traces_from(flow, axis) : centred);
      }
      speeds[axis] = velocity.unless_pinned(axis, at[axis], speeds[axis]);
    }
#pragma unroll
    for (int axis = 0; axis < kDim; ++axis) components[axis].to.store(at, Run<1>(speeds[axis]));
    if (!in_cells) return;

    const auto back = scalars[0].from.locate(at, centred.back, kCentred);
    const auto ahead = scalars[0].from.locate(at, centred.ahead, kCentred);
    const int index = scalars[0].to.index(at.cell);
    const auto value_of = [&](int i) {
      if (solid) return 0.0F;
      if constexpr (kSharpens) {
        return sharpened(kDim + i, index, static_cast<float>(scalar_inputs[i].data[index]), scalars[i].from.range(back),
                         ahead);
      } else {
        return scalars[i].from(back);
      }
    };
    // Two at a time, so that the second's loads need not wait for the first's store.
#pragma unroll
    for (int first = 0; first < kMaxScalars && first < scalar_count; first += 2) {
      const bool pair = first + 1 < kMaxScalars && first + 1 < scalar_count;
      std::array<float, 2> values = {};
      if (pair) {
        values = {value_of(first), value_of(min(first + 1, kMaxScalars - 1))};
      } else {
        values[0] = value_of(first);
      }
#pragma unroll
      for (int k = 0; k < 2 && (k == 0 || pair); ++k) {
        const Carried& scalar = scalars[first + k];
        if (!kSharpens && admits_any) values[k] = with_entering_fluid(scalar, at, centred.back, values[k]);
        store_run(scalar.to.data + index, Run<1>(scalar.decay * values[k]));
      }
    }
  }

  DEVICE void operator()(const At<1>& at) const { carry(MemoryFlow{*this, at}, at); }
};

/// Calls `make` with the Carry that samples exactly on this grid. Among walls there is only one, which for `euler`
/// looks back by nothing.
template <bool Midpoint, class Pass, class V, class Make>
Launch with_exact_carry(Device& device, const Pass& pass, const V& velocity, const Make& make) {
  using T = typename V::Value;
  if (advect_of(pass).velocity.walls)
    return make(Carry<V, WalledSampler<V::kDim, T>, true, Pass>(device, pass, velocity));
  bool clamps = true;
  for (int axis = 0; axis < V::kDim; ++axis) clamps = clamps && !velocity.periodic[axis] && velocity.cells[axis] > 1;
  return clamps ? make(Carry<V, ClampedSampler<V::kDim, T>, Midpoint, Pass>(device, pass, velocity))
                : make(Carry<V, WrappingSampler<V::kDim, T>, Midpoint, Pass>(device, pass, velocity));
}

/// Empty unless the kernels are tuned, the grid is staggered and 3D, the trace is `rk2`'s with exact sampling, and the
/// card has enough shared memory.
template <class Pass>
Launch prepare_bricks(Device& device, const Pass& pass);

}  // namespace plumebench::cuda
