// The formulas of buoyancy and confinement, which the separate and the fused kernels share.
#pragma once

#include "cuda/kernels/velocity.cuh"

namespace plumebench::cuda {

/// In 2D a slope has no z, and a curl nothing else.
template <int N>
using Vector = std::array<Run<N>, 3>;

template <class T>
struct BuoyancyView {
  View<T> density;
  View<T> temperature;
  float lift;
  float weight;

  BuoyancyView(const Device& device, const Buoyancy& pass)
      : density(device, pass.density),
        temperature(device, pass.temperature),
        lift(static_cast<float>(pass.lift)),
        weight(static_cast<float>(pass.weight)) {}

  template <int N>
  DEVICE Run<N> acceleration(const Run<N>& its_density, const Run<N>& its_temperature) const {
    return lift * its_temperature - weight * its_density;
  }

  template <int N>
  DEVICE Run<N> operator()(const At<N>& at) const {
    return acceleration(density(at), temperature.or_zero(at));
  }
};

template <int N>
DEVICE Run<N> length(const Vector<N>& v) {
  return Run<N>::of([&](int i) { return root(v[0][i] * v[0][i] + v[1][i] * v[1][i] + v[2][i] * v[2][i]); });
}

/// `derivative(component, axis)` is that of the velocity at cell centres.
template <int Dim, int N, class Derivative>
DEVICE Vector<N> curl_of(const Derivative& derivative) {
  if constexpr (Dim == 2) {
    return {0, 0, derivative(1, 0) - derivative(0, 1)};
  } else {
    return {derivative(2, 1) - derivative(1, 2), derivative(0, 2) - derivative(2, 0),
            derivative(1, 0) - derivative(0, 1)};
  }
}

/// N x curl, where N points up the magnitude's slope.
template <int Dim, int N>
DEVICE Vector<N> confinement(const Vector<N>& slope, const Run<N>& magnitude, const Vector<N>& curl) {
  // Under this the slope's square underflows, and so would the force.
  constexpr float kNegligible = 1e-18F;
  const Run<N> divisor = length(slope) + static_cast<float>(kConfinementSoftening) * magnitude;
  const auto scale = Run<N>::of([&](int i) { return divisor[i] < kNegligible ? 0 : reciprocal(divisor[i]); });
  const Vector<N> n = {scale * slope[0], scale * slope[1], scale * slope[2]};
  if (Dim == 2) return {n[1] * curl[2], 0 - n[0] * curl[2], 0};
  return {n[1] * curl[2] - n[2] * curl[1], n[2] * curl[0] - n[0] * curl[2], n[0] * curl[1] - n[1] * curl[0]};
}

}  // namespace plumebench::cuda
