// The reference runs on a grid with a margin, which is filled by the kernel's rule for edges and then cut off.
#include "harness/user_kernel/expected.hpp"

#include <cmath>
#include <limits>

#include "harness/check/rounding.hpp"
#include "harness/user_kernel/stage_plan.hpp"
#include "reference/backend.hpp"
#include "reference/velocity.hpp"

namespace plumebench::harness::user {
namespace {

/// Further than a trace goes, and even, so that colours stay as they are.
constexpr int kMargin = 4;
constexpr double kLeftOut = std::numeric_limits<double>::quiet_NaN();

/// Confinement's direction is ill-conditioned where `|vorticity|`, which is of order 1, changes by less in a cell.
constexpr double kLeastSlope = 0.05;
constexpr double kLargestUsualEpsilon = 1e-4;

Int3 with_margin(Int3 index, int dimensions, int margins) {
  for (int axis = 0; axis < dimensions; ++axis) index[axis] += margins * kMargin;
  return index;
}

bool on_rim(const Task& task, const Int3& extent, const Int3& sample) {
  for (int axis = 0; axis < task.dimensions; ++axis) {
    if (sample[axis] <= 0 || sample[axis] >= extent[axis] - 1) return true;
  }
  return false;
}

/// Whether a stencil sees minus the value just inside when it looks across a side on this axis.
bool is_reflected(const Task& task, Quantity quantity, int axis) {
  if (task.stage == Stage::advect) return false;
  return (task.edges == Edges::free_slip && quantity == velocity_along(axis)) ||
         (task.edges == Edges::no_slip && is_velocity(quantity)) ||
         (task.edges == Edges::open && quantity == Quantity::pressure);
}

double continued(const Task& task, const Int3& cells, Quantity quantity, const Array& array, Int3 sample) {
  // Kernels that leave the rim to another pass keep their traces off it, each in its own way.
  if (task.edges == Edges::skip && task.stage == Stage::advect && on_rim(task, array.extent, sample)) return kLeftOut;
  if (task.in_wall(quantity, sample, cells)) return 0;
  double sign = 1;
  for (int axis = 0; axis < task.dimensions; ++axis) {
    if (sample[axis] >= 0 && sample[axis] < array.extent[axis]) continue;
    if (task.edges == Edges::zero) return 0;
    if (task.edges == Edges::skip) return kLeftOut;
    const bool wraps = task.edges == Edges::periodic;
    sample[axis] = reference::wrap_or_clamp(sample[axis], wraps ? cells[axis] : array.extent[axis], wraps);
    if (is_reflected(task, quantity, axis)) sign = -sign;
  }
  return sign * array[sample];
}

/// The reference's own confinement softens `N` in another way than shaders do.
void confine(const Task& task, const Int3& cells, Arrays& fields) {
  const Grid grid{task.dimensions, cells};
  const double h = task["cell_size"];
  const double epsilon = task["epsilon"];
  const auto curl = [&](int axis, const Int3& cell) {
    return axis == 2 || task.dimensions == 3 ? fields.at(curl_along(axis))[cell] : 0;
  };
  Array& magnitude = fields.at(Quantity::magnitude);
  if (!task.inputs.contains(Quantity::magnitude)) {
    reference::fill(magnitude, [&](const Int3& at) { return std::hypot(curl(0, at), curl(1, at), curl(2, at)); });
  }
  const double gain = task["dt"] * task["confinement"] * h;
  for (int component = 0; component < task.dimensions; ++component) {
    const auto force = [&](const Int3& cell) {
      Vec3 g = {};
      for (int axis = 0; axis < task.dimensions; ++axis) {
        const auto beside = [&](int side) { return reference::neighbour(grid, {}, magnitude, cell, axis, side); };
        g[axis] = (beside(1) - beside(-1)) / (2 * h);
      }
      const double slope = std::hypot(g[0], g[1], g[2]);
      const int next = (component + 1) % 3;
      const int last = (component + 2) % 3;
      const double cross = g[next] * curl(last, cell) - g[last] * curl(next, cell);
      return (slope + epsilon) * h < kLeastSlope ? kLeftOut : cross / (slope + epsilon);
    };
    const Velocity layout{.grid = grid, .staggered = task.layout == Layout::staggered};
    Array& velocity = fields.at(velocity_along(component));
    reference::fill(velocity, [&](const Int3& sample) {
      return velocity[sample] + gain * reference::at_sample(layout, component, sample, force);
    });
  }
}

/// On the grid with its margin, in the plan's units.
Arrays run_reference(const Task& task, const Inputs& inputs) {
  const std::unique_ptr<Backend> backend = reference::make_backend();
  const Int3 cells = with_margin(inputs.cells, task.dimensions, 2);
  const StagePlan plan = plan_stage(*backend, task, cells, Format::fp32, false);
  Arrays fields;
  for (const auto& [quantity, field] : plan.from) {
    Array& padded = fields[quantity] = Array(field.extent);
    const auto given = inputs.arrays.find(quantity);
    if (given == inputs.arrays.end()) continue;
    const double zero = quantity == Quantity::temperature ? task["ambient"] : 0;
    reference::fill(padded, [&](const Int3& sample) {
      const Int3 inner = with_margin(sample, task.dimensions, -1);
      return continued(task, inputs.cells, given->first, given->second, inner) - zero;
    });
  }
  if (task.stage == Stage::confinement) {
    confine(task, cells, fields);
    return fields;
  }
  backend->load(plan.fields);
  for (const auto& [quantity, field] : plan.from) backend->upload(field, std::exchange(fields[quantity], {}).values);
  for (const Pass& pass : plan.passes) backend->prepare(pass)();
  fields.clear();
  for (const auto& [quantity, field] : plan.to) {
    fields[quantity].extent = field.extent;
    fields[quantity].values = backend->download(field);
  }
  return fields;
}

}  // namespace

Arrays expected_results(const Task& task, const Inputs& inputs) {
  Arrays results = inputs.arrays;
  for (const auto& entry : run_reference(task, inputs)) {
    const Quantity quantity = entry.first;
    const double unit = task.stage == Stage::vorticity ? 1 / task["cell_size"] : 1;
    const double zero = quantity == Quantity::temperature ? task["ambient"] : 0;
    const double omega = task["omega"];
    Array& result = results.try_emplace(quantity, task.extent_of(quantity, inputs.cells)).first->second;
    reference::fill(result, [&](const Int3& sample) {
      if (task.edges == Edges::skip && on_rim(task, result.extent, sample)) return kLeftOut;
      if (task.in_wall(quantity, sample, inputs.cells)) return 0.0;
      const double value = entry.second[with_margin(sample, task.dimensions, 1)] * unit + zero;
      return task.stage == Stage::jacobi ? std::lerp(result[sample], value, omega) : value;
    });
  }
  return results;
}

double allowance(const Task& task, const Inputs& inputs, Quantity result) {
  constexpr double kFloat = epsilon(Format::fp32);
  const int dimensions = task.dimensions;
  const double dt = task["dt"];
  const double h = task["cell_size"];
  const bool hardware = task.sampling == Sampling::hardware;
  const auto range = [&](Quantity quantity) {
    return inputs.ranges.contains(quantity) ? inputs.ranges.at(quantity) : Range{0, 0};
  };
  const auto largest = [&](Quantity quantity) { return std::abs(range(quantity).centre) + range(quantity).spread; };
  // The most that a value changes over a cell on all axes together. Walls and zero borders cut it off.
  const auto slope = [&](Quantity quantity) {
    const bool cut_off = task.edges == Edges::zero || (task.has_walls() && task.is_face(quantity));
    return dimensions * (2 * range(quantity).spread + (cut_off ? std::abs(range(quantity).centre) : 0));
  };

  // Kernels hold positions as fp32 across the whole grid, and the texture unit keeps 8 bits of their fractions.
  const double coordinate = 2 * kFloat * std::ranges::max(inputs.cells);
  const auto read = [&](Quantity quantity) {
    return 8 * kFloat * largest(quantity) + (hardware ? coordinate * slope(quantity) : 0);
  };
  const auto sampled = [&](Quantity quantity, double shift) {
    return (8 * kFloat + (task.filters_halves ? epsilon(Format::fp16) : 0)) * largest(quantity) +
           (shift + coordinate + (hardware ? 0x1p-8 : 0)) * slope(quantity);
  };
  const auto of_velocity = [&](const auto& error) {
    return std::max({error(Quantity::u), error(Quantity::v), error(Quantity::w)});
  };

  switch (task.stage) {
    case Stage::advect: {
      const auto traced = [&](double shift) { return dt / h * of_velocity([&](auto q) { return sampled(q, shift); }); };
      double shift = task.layout == Layout::staggered ? traced(0) : dt / h * of_velocity(read);
      if (task.advection == Advection::rk2) shift = traced(shift / 2);
      return sampled(result, shift);
    }
    case Stage::buoyancy:
      return read(result) + dt * (std::abs(task["thermal_lift"]) * read(Quantity::temperature) +
                                  std::abs(task["density_weight"]) * read(Quantity::density));
    case Stage::confinement: {
      const double of_slope = 2 * read(Quantity::curl_z) + (task.any_small_epsilon ? kLargestUsualEpsilon * h : 0);
      return read(result) + dt * std::abs(task["confinement"]) * h * 4 * of_slope / kLeastSlope;
    }
    case Stage::vorticity:
    case Stage::divergence:
      return read(result) + 2 * dimensions * of_velocity(read) / h;
    case Stage::gradient:
      return read(result) + 2 * read(Quantity::pressure) / h;
    default:
      return read(result) +
             std::abs(task["omega"]) * (2 * read(Quantity::pressure) + h * h * read(Quantity::divergence));
  }
}

}  // namespace plumebench::harness::user
