// The passes of a fluid step, as plain data. Lengths are in cells, and cell (i, j, k) is centred on (i, j, k).
#pragma once

#include <vector>

#include "solvers/field.hpp"

namespace plumebench {

/// A field with the rules that continue it beyond the sides.
struct Bounded {
  Field field;
  Ghosts ghosts;
};

/// Staggered, sample `i` of component `a` lies at `i - 0.5` along `a`, and the component has one sample more than there
/// are cells along `a` unless that axis is periodic. Its first or last sample is *pinned* where that side's ghost fixes
/// the value: passes hold it at that value.
struct Velocity {
  Grid grid;
  bool staggered = true;
  std::array<Bounded, 3> components;  // the third is absent in 2D
};

/// The most scalars that a pass carries: density, temperature and three dyes.
constexpr int kMaxScalars = 5;

/// Columns of a row of `Emit::sources`, grouped for 16-byte loads.
namespace source_column {
constexpr int kCentre = 0;       // 3 values
constexpr int kRadius = 3;       // negative while the emitter is off
constexpr int kVelocity = 4;     // 3 values
constexpr int kReplace = 7;      // 1 to set the velocity, 0 to add to it
constexpr int kAxis = 8;         // 3 values: the unit vector that tangential flow turns about
constexpr int kRadial = 12;      // speed away from the centre
constexpr int kTangential = 13;  // speed anticlockwise about the axis
constexpr int kAmounts = 16;     // one for each scalar
constexpr int kCount = 24;
}  // namespace source_column

/// In place, for the samples with indices in [begin, end), and for each source in turn. With `d` the offset from the
/// centre (the shorter way round a periodic axis) and `cover = clamp(radius + 0.5 - |d|, 0, 1)`: a scalar gains `cover
/// * amount`, and a velocity sample that is not pinned gains `cover * (velocity + radial * unit(d) + tangential *
/// unit(axis x d) - replace * itself)`. `unit(0)` is 0. No source reaches outside the box, and `begin[0]` is even.
struct Emit {
  Velocity velocity;
  std::vector<Field> scalars;
  Field sources;
  Int3 begin = {};
  Int3 end = {};
};

struct CarriedScalar {
  Field from;
  Field to;
  double decay = 1;
  /// What flows in through each side that `Advect::admits`.
  std::array<double, kSides> entering = {};
};

/// `to = decay * from(x - cells_per_speed * v)` for every sample `x`, where `v` is the velocity at `x` or, with
/// `midpoint`, at half that trace. Sampling is multilinear, with indices wrapped or clamped. Along each axis in turn,
/// a scalar sampled `d` cells beyond the outermost centre on a side that admits fluid is blended with `entering` by
/// `min(d, 1)`.
struct Advect {
  Velocity velocity;
  std::array<Field, 3> velocity_to;
  double velocity_decay = 1;
  std::vector<CarriedScalar> scalars;
  std::array<bool, kSides> admits = {};
  double cells_per_speed = 0;  // dt / h
  bool midpoint = true;
  /// The texture unit interpolates, except for the velocity at `x` itself.
  bool hardware = false;
};

/// In place: `v += lift * temperature - weight * density`, averaged to where `v` lies with indices wrapped or clamped.
/// `temperature` is optional.
struct Buoyancy {
  Velocity velocity;
  Field density;
  Field temperature;
  double lift = 0;
  double weight = 0;
};

/// `curl` (vorticity times h) from central differences of the velocity at cell centres, and `magnitude = |curl|`.
/// In 2D only `curl[2]` is present.
struct Vorticity {
  Velocity velocity;
  std::array<Field, 3> curl;
  Field magnitude;
};

/// In place: `velocity += gain * (N x curl)`, averaged to where each sample lies. `N = g / (|g| + 0.01 magnitude)`, or
/// zero where that divisor is, and `g` is the central difference of `magnitude`. Indices are wrapped or clamped.
struct Confine {
  Velocity velocity;
  std::array<Field, 3> curl;
  Field magnitude;
  double gain = 0;
};

/// Fused: Buoyancy, Vorticity and Confine, out of place and with nothing stored between them.
struct Forces {
  Buoyancy buoyancy;
  double gain = 0;
  std::array<Field, 3> velocity_to;

  [[nodiscard]] Velocity result() const {
    Velocity velocity = buoyancy.velocity;
    for (int axis = 0; axis < 3; ++axis) velocity.components[axis].field = velocity_to[axis];
    return velocity;
  }
};

/// Keeps `N` from amplifying rounding where the magnitude is flat.
constexpr double kConfinementSoftening = 0.01;

/// `rhs = -(sum of (neighbour - self))` for the samples of `source` from `first` on: the right-hand side of the change
/// that implicit diffusion makes.
struct Curvature {
  Grid grid;
  Bounded source;
  Int3 first = {};
  Field rhs;
};

/// In place: the samples of `target` from `first` on gain `change`.
struct AddChange {
  Field change;
  Int3 first = {};
  Field target;
};

/// `rhs = scale * div(velocity) - pressure_scale * A pressure`, and `squares = |norm_scale * div(velocity)|^2`.
/// `pressure.field` and `squares` are optional.
struct Divergence {
  Velocity velocity;
  Bounded pressure;
  Field rhs;
  Field squares;
  double scale = 1;
  double pressure_scale = 1;
  double norm_scale = 1;
};

/// `velocity -= scale * (grad(pressure) + grad(correction))` in place, and `pressure_to = pressure + correction`.
/// The two gradients are taken apart, since the sum would round the correction away. `pressure` and `pressure_to` are
/// optional together.
struct Gradient {
  Velocity velocity;
  Bounded correction;
  Field pressure;
  Field pressure_to;
  double scale = 1;
};

}  // namespace plumebench
