#include "harness/user_kernel/inputs.hpp"

#include <cmath>

#include "harness/check/rounding.hpp"
#include "harness/scenario/hash.hpp"

namespace plumebench::harness::user {
namespace {

double within_halves(double size) { return std::clamp(std::abs(size), 0x1p-10, 0x1p12); }

double speed_for(const Task& task) {
  const double dt = task["dt"];
  const double h = task["cell_size"];
  switch (task.stage) {
    case Stage::advect:
      return h / dt;
    case Stage::buoyancy:
      return dt * std::max(std::abs(task["thermal_lift"]), std::abs(task["density_weight"]));
    case Stage::confinement:
      return dt * h * task["confinement"];
    case Stage::gradient:
      return 1 / h;
    default:
      return 1;
  }
}

Range range_of(const Task& task, Quantity quantity, bool calm) {
  const double roughness = calm ? 1.0 / 32 : 1;
  if (is_velocity(quantity)) {
    // In cells a step, when advecting: traces pass the nearest cell, in both directions on every axis.
    constexpr Vec3 kCalmDrift = {1.3, -0.7, 0.45};
    const double speed = within_halves(speed_for(task));
    return calm ? Range{speed * kCalmDrift.at(static_cast<std::size_t>(quantity)), speed * roughness}
                : Range{0, 1.5 * speed};
  }
  if (quantity == Quantity::density) return {1.1, roughness};
  if (quantity == Quantity::temperature) return {task["ambient"] + (calm ? 1.6 : 0.3), roughness};
  if (quantity == Quantity::divergence) return {0, within_halves(2 / (task["cell_size"] * task["cell_size"]))};
  return {0, 1};
}

}  // namespace

Inputs make_inputs(const Task& task, const Int3& cells, bool calm) {
  Inputs inputs{.cells = cells};
  for (const Quantity quantity : task.inputs) {
    const Range range = inputs.ranges[quantity] = range_of(task, quantity, calm);
    Array& array = inputs.arrays[quantity] = Array(task.extent_of(quantity, cells));
    const std::uint64_t seed = mix(static_cast<std::uint64_t>(quantity));
    reference::fill(array, [&](const Int3& sample) {
      if (task.in_wall(quantity, sample, cells)) return 0.0;
      // The last face of a periodic axis repeats the first.
      const bool wraps = task.edges == Edges::periodic;
      const Int3 own =
          reference::wrap_or_clamp({.periodic = {wraps, wraps, wraps}}, wraps ? cells : array.extent, sample);
      const double noise = static_cast<double>(mix(seed + flat_index(array.extent, own)) >> 11) * 0x1p-52 - 1;
      return round_to(Format::fp16, range.centre + range.spread * noise);
    });
  }
  if (task.inputs.contains(Quantity::magnitude)) {
    reference::fill(inputs.arrays[Quantity::magnitude], [&](const Int3& cell) {
      double squares = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const auto curl = inputs.arrays.find(curl_along(axis));
        if (curl != inputs.arrays.end()) squares += curl->second[cell] * curl->second[cell];
      }
      return round_to(Format::fp16, std::sqrt(squares));
    });
  }
  return inputs;
}

}  // namespace plumebench::harness::user
