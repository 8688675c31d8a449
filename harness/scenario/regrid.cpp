#include "harness/scenario/regrid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/scenario/input.hpp"
#include "solvers/host_values.hpp"

namespace plumebench::harness {
namespace {

struct Tap {
  int low;
  int high;
  double weight;  // of `high`
};

std::vector<Tap> taps(int samples, int cells, int new_samples, int new_cells) {
  const double offset = samples > cells ? 0 : 0.5;
  const double new_offset = new_samples > new_cells ? 0 : 0.5;
  std::vector<Tap> result(new_samples);
  for (int i = 0; i < new_samples; ++i) {
    const double position = std::clamp((i + new_offset) * cells / new_cells - offset, 0.0, samples - 1.0);
    const int low = static_cast<int>(position);
    result[i] = {low, std::min(low + 1, samples - 1), position - low};
  }
  return result;
}

double shortest_length(const Scenario& scenario) {
  return scenario.cell_size * std::ranges::min(std::span(scenario.cells).first(scenario.dimensions));
}

}  // namespace

Scenario on_grid(const Scenario& scenario, const GridChoice& grid) {
  const double longest = std::ranges::max(scenario.cells);
  std::vector<double> counts(scenario.dimensions);
  for (int axis = 0; axis < scenario.dimensions; ++axis) {
    counts[axis] =
        grid.size() > 1 ? grid.at(axis) : std::max(1.0, std::round(grid[0] * (scenario.cells[axis] / longest)));
  }
  Scenario result = scenario;
  result.cells = checked_cells(counts);
  if (result.cells == scenario.cells) return result;

  const double ratio = longest / std::ranges::max(result.cells);
  const double steps = std::max(1.0, std::round(scenario.steps / ratio));
  if (steps > kMaxSteps) throw InputError(fmt::format("the scenario would take more than {} steps", kMaxSteps));
  result.cell_size *= ratio;
  result.dt *= ratio;
  result.steps = static_cast<int>(steps);

  const auto stretch = [&](Vec3& position) {
    for (int axis = 0; axis < scenario.dimensions; ++axis) {
      position[axis] *= ratio * result.cells[axis] / scenario.cells[axis];
    }
  };
  const double radius_scale = shortest_length(result) / shortest_length(scenario);
  for (Emitter& emitter : result.emitters) {
    stretch(emitter.center);
    for (Waypoint& point : emitter.path) stretch(point.position);
    emitter.radius *= radius_scale;
  }
  for (Obstacle& obstacle : result.obstacles) {
    stretch(obstacle.center);
    stretch(obstacle.size);
    obstacle.radius *= radius_scale;
  }
  return result;
}

HostField resampled(const HostField& field, const Int3& cells, const Int3& new_cells, const Int3& new_extent) {
  if (cells == new_cells && field.extent == new_extent) return field;
  std::array<std::vector<Tap>, 3> along;
  for (int axis = 0; axis < 3; ++axis) {
    along[axis] = taps(field.extent[axis], cells[axis], new_extent[axis], new_cells[axis]);
  }
  const auto blend = [](const Tap& tap, const auto& value) {
    const double low = value(tap.low);
    return low + tap.weight * (value(tap.high) - low);
  };

  HostField result{new_extent, unset_values(cell_count(new_extent))};
#pragma omp parallel for collapse(2)
  for (int z = 0; z < new_extent[2]; ++z) {
    for (int y = 0; y < new_extent[1]; ++y) {
      for (int x = 0; x < new_extent[0]; ++x) {
        result.values[flat_index(new_extent, {x, y, z})] = blend(along[2][z], [&](int k) {
          return blend(along[1][y], [&](int j) {
            return blend(along[0][x], [&](int i) { return field.values[flat_index(field.extent, {i, j, k})]; });
          });
        });
      }
    }
  }
  return result;
}

FlowState resampled(const FlowState& flow, const Int3& cells, const Scenario& target) {
  FlowState result;
  for (const auto& [name, field] : flow) {
    result[name] = field.values.size() == 1 ? field : resampled(field, cells, target.cells, extent_of(target, name));
  }
  return result;
}

}  // namespace plumebench::harness
