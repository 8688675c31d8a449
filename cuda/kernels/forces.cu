// Buoyancy and vorticity confinement as separate passes.
#include "cuda/kernels/forces.cuh"

namespace plumebench::cuda {
namespace {

/// In place: v += lift * temperature - weight * density. Reads three values a cell and writes one.
template <class V>
struct AddBuoyancy {
  V velocity;
  BuoyancyView<typename V::Value> acceleration;

  template <int N>
  DEVICE void operator()(const At<N>& at) const {
    velocity.store(
        1, at, velocity[1](at) + velocity.at_samples(1, at, acceleration, acceleration(velocity.nearest_cells(at))));
  }
};

/// The curl at cell centres, and its magnitude. In 3D it reads three values a cell and writes four.
template <class V>
struct FindVorticity {
  V velocity;
  std::array<View<typename V::Value>, 3> curl;
  View<typename V::Value> magnitude;

  template <int N>
  DEVICE Run<N> derivative(int component, int axis, const At<N>& at) const {
    const auto centred = [&](const auto& cell) { return velocity.at_centre(component, cell); };
    const Run<N> own = centred(at);
    const GhostRules& rules = velocity.components[component].rules;
    return 0.5F * (neighbour(centred, own, velocity.cells, velocity.periodic, rules, at, axis, 1) -
                   neighbour(centred, own, velocity.cells, velocity.periodic, rules, at, axis, -1));
  }

  template <int N>
  DEVICE void operator()(const At<N>& at) const {
    const Vector<N> value =
        curl_of<V::kDim, N>([&](int component, int axis) { return derivative(component, axis, at); });
#pragma unroll
    for (int axis = V::kDim == 2 ? 2 : 0; axis < 3; ++axis) curl[axis].store(at, value[axis]);
    magnitude.store(at, length(value));
  }
};

/// In place: velocity += gain * (N x curl), where N points up the magnitude's slope. In 3D it reads seven values a
/// cell and writes three.
template <class V>
struct AddConfinement {
  V velocity;
  std::array<View<typename V::Value>, 3> curl;
  View<typename V::Value> magnitude;
  float gain;

  template <int N>
  DEVICE Vector<N> force(const At<N>& at) const {
    const Run<N> own = magnitude(at);
    Vector<N> slope = {0, 0, 0};
#pragma unroll
    for (int axis = 0; axis < V::kDim; ++axis) {
      slope[axis] = 0.5F * (neighbour(magnitude, own, velocity.cells, velocity.periodic, NoGhosts{}, at, axis, 1) -
                            neighbour(magnitude, own, velocity.cells, velocity.periodic, NoGhosts{}, at, axis, -1));
    }
    return confinement<V::kDim>(slope, own,
                                {V::kDim == 3 ? curl[0](at) : 0, V::kDim == 3 ? curl[1](at) : 0, curl[2](at)});
  }

  template <int N>
  DEVICE void operator()(const At<N>& at) const {
    const Vector<N> own = force(velocity.nearest_cells(at));
    Vector<N> result;
#pragma unroll
    for (int component = 0; component < V::kDim; ++component) {
      const auto along = [&](const auto& cell) { return force(cell)[component]; };
      result[component] =
          velocity[component].or_zero(at) + gain * velocity.at_samples(component, at, along, own[component]);
    }
#pragma unroll
    for (int component = 0; component < V::kDim; ++component) velocity.store(component, at, result[component]);
  }
};

template <class T>
std::array<View<T>, 3> views_of(const Device& device, const std::array<Field, 3>& fields) {
  return {View<T>(device, fields[0]), View<T>(device, fields[1]), View<T>(device, fields[2])};
}

}  // namespace

Launch prepare(Device& device, const Buoyancy& pass) {
  return with_velocity(device, pass.velocity, [&]<class V>(const V& velocity) {
    const AddBuoyancy<V> work{velocity, {device, pass}};
    return over_cells<kFullRun<typename V::Value>>(device, work, pass.velocity.components[1].field.extent);
  });
}

Launch prepare(Device& device, const Vorticity& pass) {
  return with_velocity(device, pass.velocity, [&]<class V>(const V& velocity) {
    const FindVorticity<V> work{velocity, views_of<typename V::Value>(device, pass.curl), {device, pass.magnitude}};
    return over_cells<kFullRun<typename V::Value>>(device, work, velocity.cells);
  });
}

Launch prepare(Device& device, const Confine& pass) {
  return with_velocity(device, pass.velocity, [&]<class V>(const V& velocity) {
    const AddConfinement<V> work{velocity,
                                 views_of<typename V::Value>(device, pass.curl),
                                 {device, pass.magnitude},
                                 static_cast<float>(pass.gain)};
    return over_cells<4>(device, work, velocity.samples());
  });
}

}  // namespace plumebench::cuda
