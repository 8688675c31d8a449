#include "harness/scenario/obstacle_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/files/npy.hpp"
#include "harness/scenario/geometry.hpp"

namespace plumebench::harness {
namespace {

Words keys_of(Shape shape) {
  if (shape == Shape::sphere) return {"center", "radius"};
  return shape == Shape::box ? Words{"center", "size", "min", "max"} : Words{"mask"};
}

Shape read_shape(const Entry& table) {
  const Words all = {"shape", "center", "radius", "size", "min", "max", "mask"};
  table.allow_keys(all);
  if (!table["shape"] && !table["mask"]) table["shape"].fail(R"(is missing; give "sphere" or "box", or else a mask)");
  Shape shape = Shape::mask;
  table["shape"].read(shape);
  const Words own = keys_of(shape);
  for (const std::string_view key : std::span(all).subspan(1)) {
    if (table[key] && !std::ranges::contains(own, key)) {
      table[key].fail(fmt::format("is not a key of a {}, which has {}", spelling(shape), fmt::join(own, ", ")));
    }
  }
  return shape;
}

void read_box(const Entry& table, int dimensions, Obstacle& box) {
  if (!table["min"] && !table["max"]) {
    box.center = table["center"].vector(dimensions);
    box.size = table["size"].vector(dimensions, Sign::not_negative);
    return;
  }
  for (const char* key : {"center", "size"}) {
    if (table[key]) table[key].fail("a box has a center and a size, or a min and a max, not both");
  }
  const Vec3 low = table["min"].vector(dimensions);
  const Vec3 high = table["max"].vector(dimensions);
  for (int axis = 0; axis < dimensions; ++axis) {
    if (high[axis] < low[axis]) table["max"].fail(fmt::format("is less than 'min' along {}", "xyz"[axis]));
    box.center[axis] = (low[axis] + high[axis]) / 2;
    box.size[axis] = high[axis] - low[axis];
  }
}

void require_in_domain(const Entry& table, const Obstacle& obstacle, const Scenario& scenario) {
  Vec3 lengths = {};
  Vec3 gap = {};  // from the domain to the centre
  bool outside = false;
  for (int axis = 0; axis < scenario.dimensions; ++axis) {
    lengths[axis] = scenario.cells[axis] * scenario.cell_size;
    gap[axis] = std::max({-obstacle.center[axis], obstacle.center[axis] - lengths[axis], 0.0});
    outside = outside || (gap[axis] > 0 && gap[axis] >= obstacle.size[axis] / 2);
  }
  if (obstacle.shape == Shape::sphere) outside = std::hypot(gap[0], gap[1], gap[2]) >= obstacle.radius;
  if (outside) {
    table.fail(fmt::format("lies wholly outside the domain, which runs from 0 to [{:g}]",
                           fmt::join(std::span(lengths).first(scenario.dimensions), ", ")));
  }
}

Obstacle read_obstacle(const Entry& table, const std::filesystem::path& folder, ScenarioFile& file) {
  const Scenario& scenario = file.scenario;
  Obstacle obstacle{.shape = read_shape(table)};
  if (obstacle.shape == Shape::mask) {
    const Entry name = table["mask"];
    if (std::ranges::count(scenario.obstacles, Shape::mask, &Obstacle::shape) == kMaxMasks) {
      name.fail(fmt::format("the limit is {} masks; join them in one array", kMaxMasks));
    }
    const std::filesystem::path& path = file.inputs.emplace_back(folder / name.text());
    obstacle.mask = name.blame([&] {
      return mask_from(NpyFile(path).read_as(scenario.cells, scenario.dimensions), scenario.dimensions, path);
    });
    return obstacle;
  }
  if (obstacle.shape == Shape::sphere) {
    obstacle.center = table["center"].vector(scenario.dimensions);
    obstacle.radius = table["radius"].number(Sign::positive);
  } else {
    read_box(table, scenario.dimensions, obstacle);
  }
  require_in_domain(table, obstacle, scenario);
  return obstacle;
}

}  // namespace

void read_obstacles(const Entry& tables, const std::filesystem::path& folder, ScenarioFile& file) {
  for (const Entry& table : tables.tables(kMaxObstacles)) {
    file.scenario.obstacles.push_back(read_obstacle(table, folder, file));
  }
}

}  // namespace plumebench::harness
