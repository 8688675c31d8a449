// Buoyancy and vorticity confinement.
#include "cuda/kernels/velocity.cuh"

namespace plumebench::cuda {
namespace {

template <int N>
using Vector = std::array<Run<N>, 3>;

template <int N>
DEVICE Run<N> length(const Vector<N>& v) {
  return Run<N>::of([&](int i) { return root(v[0][i] * v[0][i] + v[1][i] * v[1][i] + v[2][i] * v[2][i]); });
}

/// In place: v += lift * temperature - weight * density. Reads three values a cell and writes one.
template <class V>
struct AddBuoyancy {
  V velocity;
  View<typename V::Value> density;
  View<typename V::Value> temperature;
  float lift;
  float weight;

  template <int N>
  DEVICE void operator()(const At<N>& at) const {
    const auto acceleration = [&](const auto& cell) {
      return lift * temperature.or_zero(cell) - weight * density(cell);
    };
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
    Vector<N> value = {0, 0, derivative(1, 0, at) - derivative(0, 1, at)};
    if constexpr (V::kDim == 3) {
      value[0] = derivative(2, 1, at) - derivative(1, 2, at);
      value[1] = derivative(0, 2, at) - derivative(2, 0, at);
      curl[0].store(at, value[0]);
      curl[1].store(at, value[1]);
    }
    curl[2].store(at, value[2]);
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
    // Under this the slope's square underflows, and so would the force.
    constexpr float kNegligible = 1e-18F;
    const Run<N> divisor = length(slope) + static_cast<float>(kConfinementSoftening) * own;
    const auto scale = Run<N>::of([&](int i) { return divisor[i] < kNegligible ? 0 : reciprocal(divisor[i]); });
    const Vector<N> n = {scale * slope[0], scale * slope[1], scale * slope[2]};
    const Run<N> z = curl[2](at);
    if constexpr (V::kDim == 2) {
      return {n[1] * z, 0 - n[0] * z, 0};
    } else {
      const Run<N> x = curl[0](at);
      const Run<N> y = curl[1](at);
      return {n[1] * z - n[2] * y, n[2] * x - n[0] * z, n[0] * y - n[1] * x};
    }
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
    const AddBuoyancy<V> work{velocity,
                              {device, pass.density},
                              {device, pass.temperature},
                              static_cast<float>(pass.lift),
                              static_cast<float>(pass.weight)};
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
