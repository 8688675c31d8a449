// Three ways to sample a field multilinearly. A position is a cell and an offset from it, kept apart, since their sum
// would lose the fraction's low bits. `locate` does the work that fields of one extent share; it is also told
// along which axis, if any, the trace began half a cell before the cell's centre.
#pragma once

#include "cuda/kernels/sides.cuh"

namespace plumebench::cuda {

using Offset = std::array<float, 3>;

/// Floats around this are spaced by 1, so adding it rounds to an integer, which the low bits then hold. That is several
/// times as fast as converting.
constexpr float kIntegers = 0x1.8p23F;
constexpr unsigned kIntegerBits = 0x4b400000;

DEVICE float blend(float a, float b, float t) { return a + t * (b - a); }

/// `corner(i, j, k)` is the value at one corner of the square or cube.
template <int Dim, class Corner>
DEVICE float multilinear(const Corner& corner, const Offset& t) {
  const auto plane = [&](int k) {
    return blend(blend(corner(0, 0, k), corner(1, 0, k), t[0]), blend(corner(0, 1, k), corner(1, 1, k), t[0]), t[1]);
  };
  return Dim == 2 ? plane(0) : blend(plane(0), plane(1), t[2]);
}

struct Range {
  float least;
  float most;
};

/// Of the corners whose weight along every axis is over kLeastCornerWeight.
template <int Dim, class Corner>
DEVICE Range range_of(const Corner& corner, const Offset& t) {
  constexpr auto kLeast = static_cast<float>(kLeastCornerWeight);
  const auto join = [&](int axis, Range low, Range high) {
    if (t[axis] <= kLeast) high = low;
    if (t[axis] >= 1 - kLeast) low = high;
    return Range{fminf(low.least, high.least), fmaxf(low.most, high.most)};
  };
  const auto point = [&](int i, int j, int k) {
    const float value = corner(i, j, k);
    return Range{value, value};
  };
  const auto plane = [&](int k) {
    return join(1, join(0, point(0, 0, k), point(1, 0, k)), join(0, point(0, 1, k), point(1, 1, k)));
  };
  return Dim == 2 ? plane(0) : join(2, plane(0), plane(1));
}

/// A field to sample, on the grid of this velocity.
struct Quantity {
  Field field;
  const Velocity& velocity;
  int staggered_axis;
  bool is_scalar;
};

/// For a grid with no periodic axis, and at least two cells on each. The cube is moved inside the grid, so its corners
/// are always at the same distances in memory.
template <int Dim, class T>
struct ClampedSampler {
  struct Stencil {
    unsigned index;
    Offset fractions;
  };

  std::array<const T*, 4> rows;  // of the cube at the origin
  std::array<unsigned, 3> strides;
  unsigned bias = 0;
  Offset last_cube;

  ClampedSampler() = default;
  ClampedSampler(Device& device, const Quantity& of) {
    const Field& field = of.field;
    const auto pitch = static_cast<unsigned>(row_pitch(field.extent[0]));
    strides = {1, pitch, pitch * field.extent[1]};
    for (int row = 0; row < 4; ++row)
      rows[row] = device.memory.data<T>(field) + row % 2 * strides[1] + row / 2 * strides[2];
    for (int axis = 0; axis < Dim; ++axis) {
      bias += kIntegerBits * strides[axis];
      last_cube[axis] = kIntegers + static_cast<float>(field.extent[axis] - 2);
    }
  }

  DEVICE Stencil locate(const At<1>& at, const Offset& offset, int /*start_axis*/) const {
    Stencil stencil{0U - bias};
#pragma unroll
    for (int axis = 0; axis < Dim; ++axis) {
      const float cell = __uint_as_float(kIntegerBits + at[axis]);
      const float first = fminf(fmaxf(__fadd_rd(cell, offset[axis]), kIntegers), last_cube[axis]);
      stencil.fractions[axis] = __saturatef(offset[axis] - (first - cell));
      stencil.index += __float_as_uint(first) * (axis == 0 ? 1 : strides[axis]);
    }
    return stencil;
  }

  DEVICE auto corners(const Stencil& stencil) const {
    return
        [this, index = stencil.index](int i, int j, int k) { return static_cast<float>((rows[j + 2 * k] + index)[i]); };
  }
  DEVICE float operator()(const Stencil& stencil) const {
    return multilinear<Dim>(corners(stencil), stencil.fractions);
  }
  DEVICE Range range(const Stencil& stencil) const { return range_of<Dim>(corners(stencil), stencil.fractions); }
};

/// For any grid.
template <int Dim, class T>
struct WrappingSampler {
  struct Stencil {
    std::array<std::array<int, 2>, 3> terms;  // of the index, by axis and corner
    Offset fractions;
  };

  View<T> field;
  Periodic periodic;

  WrappingSampler() = default;
  WrappingSampler(Device& device, const Quantity& of) : field(device, of.field), periodic(of.velocity.grid.periodic) {}

  DEVICE Stencil locate(const At<1>& at, const Offset& offset, int /*start_axis*/) const {
    constexpr float kFar = 1 << 28;
    Stencil stencil{};
    int stride = 1;
#pragma unroll
    for (int axis = 0; axis < Dim; ++axis) {
      const int count = field.extent[axis];
      const float below = floorf(offset[axis]);
      stencil.fractions[axis] = offset[axis] - below;
      const int first = at[axis] + static_cast<int>(fminf(fmaxf(below, -kFar), kFar));
      stencil.terms[axis] = {first * stride, (first + 1) * stride};
      if (first < 0 || first >= count - 1) stencil.terms[axis] = at_side(first, count, periodic[axis], stride);
      stride *= axis == 0 ? field.pitch : count;
    }
    return stencil;
  }

  static __device__ __noinline__ std::array<int, 2> at_side(int first, int count, bool wraps, int stride) {
    if (wraps) first %= count;
    return {wrap_or_clamp(first, count, wraps) * stride, wrap_or_clamp(first + 1, count, wraps) * stride};
  }

  DEVICE auto corners(const Stencil& stencil) const {
    return [this, terms = stencil.terms](int i, int j, int k) {
      return static_cast<float>(field.data[terms[0][i] + terms[1][j] + terms[2][k]]);
    };
  }
  DEVICE float operator()(const Stencil& s) const { return multilinear<Dim>(corners(s), s.fractions); }
  DEVICE Range range(const Stencil& s) const { return range_of<Dim>(corners(s), s.fractions); }
};

/// The texture unit, whose weights have 8 bits.
template <int Dim, class T>
struct TextureSampler {
  using Stencil = Offset;

  cudaTextureObject_t texture;
  Offset texel;

  TextureSampler() = default;
  TextureSampler(Device& device, const Quantity& of) : texture(device.texture_of(of.field, of.velocity.grid).reader()) {
    for (int axis = 0; axis < 3; ++axis) texel[axis] = 1.0F / static_cast<float>(of.field.extent[axis]);
  }

  DEVICE Stencil locate(const At<1>& at, const Offset& offset, int /*start_axis*/) const {
    const auto along = [&](int axis) { return (at[axis] + 0.5F + offset[axis]) * texel[axis]; };
    return {along(0), along(1), along(2)};
  }

  DEVICE float operator()(const Stencil& p) const {
    return Dim == 2 ? tex2D<float>(texture, p[0], p[1]) : tex3D<float>(texture, p[0], p[1], p[2]);
  }
};

}  // namespace plumebench::cuda
