// Emit, in place. Only the sources' bounding box is touched.
#include "cuda/kernels/velocity.cuh"

namespace plumebench::cuda {
namespace {

using namespace source_column;
using Vector = std::array<float, 3>;

DEVICE float squared(const Vector& v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

DEVICE float unit(const Vector& v, int component) { return squared(v) > 0 ? v[component] * rsqrtf(squared(v)) : 0; }

DEVICE Vector cross(const float* a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

DEVICE float cover(const float* source, const Vector& from_centre) {
  return __saturatef(source[kRadius] + 0.5F - sqrtf(squared(from_centre)));
}

template <class V>
struct AddSources {
  static constexpr int kCentred = -1;

  V velocity;
  std::array<View<typename V::Value>, kMaxScalars> scalars;
  View<float> sources;

  DEVICE Vector from_centre(const float* source, const At<1>& at, int component) const {
    const auto along = [&](int axis) {
      const float position = at[axis] + V::offset(component, axis);
      const float centre = source[kCentre + axis];
      const float period = velocity.periodic[axis] ? velocity.cells[axis] : 0;
      // The period goes in first, where it is exact.
      return (2 * fabsf(position - centre) > period ? position - copysignf(period, position - centre) : position) -
             centre;
    };
    return {along(0), along(1), along(2)};
  }

  DEVICE void operator()(const At<1>& at) const {
    float speeds[V::kDim];
    float amounts[kMaxScalars];
#pragma unroll
    for (int component = 0; component < V::kDim; ++component) speeds[component] = velocity[component].or_zero(at)[0];
#pragma unroll
    for (int i = 0; i < kMaxScalars; ++i) amounts[i] = scalars[i].or_zero(at)[0];

    for (int row = 0; row < sources.extent[1]; ++row) {
      const float* source = sources.data + row * sources.pitch;
      const Vector centred = from_centre(source, at, kCentred);
      if (sqrtf(squared(centred)) > source[kRadius] + 1) continue;
#pragma unroll
      for (int i = 0; i < kMaxScalars; ++i) amounts[i] += cover(source, centred) * source[kAmounts + i];
#pragma unroll
      for (int component = 0; component < V::kDim; ++component) {
        const Vector d = from_centre(source, at, component);
        const float target = source[kVelocity + component] + source[kRadial] * unit(d, component) +
                             source[kTangential] * unit(cross(source + kAxis, d), component);
        speeds[component] += cover(source, d) * (target - source[kReplace] * speeds[component]);
      }
    }

#pragma unroll
    for (int component = 0; component < V::kDim; ++component) velocity.store(component, at, Run<1>(speeds[component]));
#pragma unroll
    for (int i = 0; i < kMaxScalars; ++i) scalars[i].store(at, Run<1>(amounts[i]));
  }
};

}  // namespace

Launch prepare(Device& device, const Emit& pass) {
  return with_velocity(device, pass.velocity, [&]<class V>(const V& velocity) {
    AddSources<V> work{velocity, {}, {device, pass.sources}};
    for (std::size_t i = 0; i < pass.scalars.size(); ++i) work.scalars[i] = {device, pass.scalars[i]};
    return over_runs<1>(device, work, pass.end, pass.begin);
  });
}

}  // namespace plumebench::cuda
