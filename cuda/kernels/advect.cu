// Advect: reads and writes each field once. It is bound by its gathers, 17 cubes a cell for a staggered 3D `rk2` step
// with two scalars, so a thread takes one cell even when the kernels are tuned.
#include "cuda/kernels/sampling.cuh"
#include "cuda/kernels/velocity.cuh"

namespace plumebench::cuda {
namespace {

template <class V, class Sampler, bool Midpoint>
struct Carry {
  static constexpr int kBlocksAProcessor = 4;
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
  int scalar_count;
  std::array<bool, kSides> admits;
  bool admits_any;
  float cells_per_speed;

  /// Where the fluid at a component's sample was a step ago, relative to the sample, given its velocity `v` there.
  DEVICE Offset trace_back(const At<1>& at, int of, Offset v) const {
    if constexpr (Midpoint) {
      const Offset start = v;
#pragma unroll
      for (int component = 0; component < kDim; ++component) {
        Offset halfway = {};
#pragma unroll
        for (int axis = 0; axis < kDim; ++axis) {
          halfway[axis] = fmaf(-0.5F * cells_per_speed, start[axis], V::offset(of, axis) - V::offset(component, axis));
        }
        const Sampler& sampler = components[component].from;
        v[component] = sampler((V::kStaggered ? sampler : components[0].from).locate(at, halfway));
      }
    }
    return {-cells_per_speed * v[0], -cells_per_speed * v[1], -cells_per_speed * v[2]};
  }

  DEVICE float carried_face(int component, const At<1>& at, const Offset& centre) const {
    const At<1> sample =
        velocity.nearest_cells(at).with(component, min(at[component], velocity[component].extent[component] - 1));
    Offset v = {};
#pragma unroll
    for (int other = 0; other < kDim; ++other) {
      const auto centred = [&](const At<1>& cell) { return velocity.at_centre(other, cell); };
      v[other] = (other == component ? velocity[other](sample)
                                     : velocity.at_samples(component, sample, centred, Run<1>(centre[other])))[0];
    }
    const Carried& carried = components[component];
    return velocity.unless_pinned(component, at[component],
                                  carried.decay * carried.from(carried.from.locate(at, trace_back(at, component, v))));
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

  DEVICE void operator()(const At<1>& at) const {
    Offset centre = {};
#pragma unroll
    for (int axis = 0; axis < kDim; ++axis) centre[axis] = velocity.at_centre(axis, velocity.nearest_cells(at))[0];
    const Offset offset = trace_back(at, kCentred, centre);
    const auto stencil = (V::kStaggered ? scalars[0] : components[0]).from.locate(at, offset);
    float speeds[kDim];
#pragma unroll
    for (int axis = 0; axis < kDim; ++axis) {
      speeds[axis] =
          V::kStaggered ? carried_face(axis, at, centre) : components[axis].decay * components[axis].from(stencil);
    }
#pragma unroll
    for (int axis = 0; axis < kDim; ++axis) components[axis].to.store(at, Run<1>(speeds[axis]));
#pragma unroll 1
    for (int i = 0; i < scalar_count; ++i) {
      const Carried& scalar = scalars[i];
      float value = scalar.from(stencil);
      if (admits_any) value = with_entering_fluid(scalar, at, offset, value);
      scalar.to.store(at, Run<1>(scalar.decay * value));
    }
  }
};

/// Copies the fields into their textures.
template <int Dim, class T>
struct FillTextures {
  static constexpr int kMost = Dim + kMaxScalars;

  std::array<View<T>, kMost> fields;
  std::array<cudaSurfaceObject_t, kMost> surfaces;

  DEVICE void operator()(const At<1>& at) const {
    using Bits = std::conditional_t<sizeof(T) == 2, unsigned short, unsigned>;
    Bits values[kMost];
#pragma unroll
    for (int i = 0; i < kMost; ++i) {
      if (at.within(fields[i].extent))
        values[i] = reinterpret_cast<const Bits*>(fields[i].data)[fields[i].index(at.cell)];
    }
#pragma unroll
    for (int i = 0; i < kMost; ++i) {
      if (!at.within(fields[i].extent)) continue;
      const int byte = at[0] * sizeof(T);
      Dim == 2 ? surf2Dwrite(values[i], surfaces[i], byte, at[1])
               : surf3Dwrite(values[i], surfaces[i], byte, at[1], at[2]);
    }
  }
};

template <class Work, class V>
Launch prepare_work(Device& device, const Advect& pass, const V& velocity) {
  const auto carried = [&](const CarriedScalar& field) {
    typename Work::Carried result{
        {device, field.from, pass.velocity.grid}, {device, field.to}, static_cast<float>(field.decay)};
    std::ranges::copy(field.entering, result.entering.begin());
    return result;
  };
  Work work{.velocity = velocity,
            .scalar_count = static_cast<int>(pass.scalars.size()),
            .admits = pass.admits,
            .admits_any = std::ranges::count(pass.admits, true) > 0,
            .cells_per_speed = static_cast<float>(pass.cells_per_speed)};
  for (int axis = 0; axis < V::kDim; ++axis) {
    work.components[axis] =
        carried({pass.velocity.components[axis].field, pass.velocity_to[axis], pass.velocity_decay});
  }
  std::ranges::transform(pass.scalars, work.scalars.begin(), carried);
  return over_runs<1>(device, work, velocity.samples());
}

template <template <int, class> class Sampler, class V>
Launch prepare_carry(Device& device, const Advect& pass, const V& velocity) {
  using S = Sampler<V::kDim, typename V::Value>;
  return pass.midpoint ? prepare_work<Carry<V, S, true>>(device, pass, velocity)
                       : prepare_work<Carry<V, S, false>>(device, pass, velocity);
}

template <class V>
Launch prepare_with_textures(Device& device, const Advect& pass, const V& velocity) {
  const Launch carry = prepare_carry<TextureSampler>(device, pass, velocity);
  FillTextures<V::kDim, typename V::Value> fill{};
  int slot = 0;
  for (const Field& field : access_of(pass).reads) {
    fill.fields[slot] = {device, field};
    fill.surfaces[slot++] = device.textures.at(field.name).writer();
  }
  return [carry, fill_textures = over_runs<1>(device, fill, velocity.samples()), &device] {
    fill_textures();
    device.follows_kernel = false;  // only a kernel's end is sure to make surface writes visible to textures
    carry();
  };
}

}  // namespace

Launch prepare(Device& device, const Advect& pass) {
  const Grid& grid = pass.velocity.grid;
  bool clamps = true;
  for (int axis = 0; axis < grid.dimensions; ++axis) clamps = clamps && !grid.periodic[axis] && grid.cells[axis] > 1;
  return with_velocity(device, pass.velocity, [&](const auto& velocity) {
    if (pass.hardware) return prepare_with_textures(device, pass, velocity);
    return clamps ? prepare_carry<ClampedSampler>(device, pass, velocity)
                  : prepare_carry<WrappingSampler>(device, pass, velocity);
  });
}

}  // namespace plumebench::cuda
