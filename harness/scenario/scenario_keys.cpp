#include "harness/scenario/scenario_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace plumebench::harness {
namespace {

void read_domain(const Entry& root, Scenario& scenario) {
  const std::size_t dimensions = root["size"].items().size();
  if (dimensions != 2 && dimensions != 3)
    root["size"].fail(fmt::format("must have 2 or 3 lengths, not {}", dimensions));
  scenario.dimensions = static_cast<int>(dimensions);
  const std::vector<double> size = root["size"].numbers(dimensions, Sign::positive);
  scenario.cells = root["grid"].blame([counts = root["grid"].numbers(dimensions)] { return checked_cells(counts); });

  const auto longest = static_cast<std::size_t>(std::ranges::max_element(size) - size.begin());
  scenario.cell_size = size[longest] / scenario.cells[longest];
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    // Loose enough for a length such as 0.3333.
    const double width = size[axis] / scenario.cells[axis];
    if (std::abs(width / scenario.cell_size - 1) > 1e-3) {
      root["grid"].fail(fmt::format("cells must be square, and size / grid is {:g} along {} but {:g} along {}",
                                    scenario.cell_size, "xyz"[longest], width, "xyz"[axis]));
    }
  }

  scenario.dt = root["dt"].number(Sign::positive);
  const double steps = root["steps"].number();
  if (steps < 1 || steps > kMaxSteps || steps != std::floor(steps)) {
    root["steps"].fail(fmt::format("must be a whole number from 1 to {}, not {}", kMaxSteps, steps));
  }
  scenario.steps = static_cast<int>(steps);
}

Fluid read_fluid(const Entry& table) {
  table.allow_keys({"viscosity", "heat_diffusion", "density_diffusion", "thermal_lift", "density_weight", "ambient",
                    "cooling", "decay", "velocity_decay", "confinement"});
  Fluid fluid;
  table["viscosity"].read(fluid.viscosity, Sign::not_negative);
  table["heat_diffusion"].read(fluid.heat_diffusion, Sign::not_negative);
  table["density_diffusion"].read(fluid.density_diffusion, Sign::not_negative);
  table["thermal_lift"].read(fluid.thermal_lift);
  table["density_weight"].read(fluid.density_weight);
  table["ambient"].read(fluid.ambient);
  table["cooling"].read(fluid.cooling, Sign::not_negative);
  table["decay"].read(fluid.decay, Sign::not_negative);
  table["velocity_decay"].read(fluid.velocity_decay, Sign::not_negative);
  table["confinement"].read(fluid.confinement, Sign::not_negative);
  return fluid;
}

Side read_side(const Entry& entry, int axis, int dimensions) {
  Side side;
  if (!entry.is_text()) entry.allow_keys({"type", "velocity", "profile", "temperature"});
  (entry.is_text() ? entry : entry["type"]).read(side.kind);

  const Entry velocity = entry["velocity"];
  if (velocity || side.kind == SideKind::inflow) side.velocity = velocity.vector(dimensions);
  if (velocity && side.kind != SideKind::no_slip && side.kind != SideKind::inflow) {
    velocity.fail("only a no-slip or inflow side has a velocity, and this one is " + spelling(side.kind));
  }
  if (side.kind == SideKind::no_slip && side.velocity[axis] != 0) {
    velocity.fail("a wall moves only along itself; use an inflow side for flow through it");
  }
  const Entry profile = entry["profile"];
  profile.read(side.profile);
  if (profile && side.kind != SideKind::inflow) profile.fail("only an inflow side has a profile");
  if (side.profile == Profile::parabolic &&
      std::hypot(side.velocity[(axis + 1) % 3], side.velocity[(axis + 2) % 3]) > 0) {
    velocity.fail(fmt::format("a parabolic inflow is normal to its side, so only {} may be non-zero", "xyz"[axis]));
  }
  if (const Entry temperature = entry["temperature"]) {
    if (side.kind == SideKind::periodic) temperature.fail("a periodic side has no temperature");
    side.temperature = temperature.number();
  }
  return side;
}

void read_boundary(const Entry& table, Scenario& scenario) {
  const Words names = side_names();
  table.allow_keys(names);
  double net_inflow = 0;
  double gross_inflow = 0;
  for (int index = 0; index < kSides; ++index) {
    const Entry entry = table[names[index]];
    const int axis = index / 2;
    if (!entry) continue;
    if (axis >= scenario.dimensions) entry.fail("a 2D scenario has no such side");
    scenario.sides[index] = read_side(entry, axis, scenario.dimensions);
    const double flux = scenario.sides[index].velocity[axis] / scenario.cells[axis];
    net_inflow += index == low_side(axis) ? flux : -flux;
    gross_inflow += std::abs(flux);
  }

  const bool way_out = std::ranges::contains(scenario.sides, SideKind::open, &Side::kind);
  for (int index = 0; index < kSides; ++index) {
    const SideKind kind = scenario.sides[index].kind;
    const int opposite = index ^ 1;
    if (kind == SideKind::periodic && scenario.sides[opposite].kind != kind) {
      table[names[index]].fail(fmt::format("is periodic, so '{}' must be periodic too", names[opposite]));
    }
    if (kind == SideKind::inflow && !way_out && std::abs(net_inflow) > 1e-9 * gross_inflow) {
      table[names[index]].fail("the inflow has no way out; make another side open");
    }
  }
}

std::vector<Waypoint> read_path(const Entry& entry, int dimensions) {
  std::vector<Waypoint> path;
  for (const Entry& item : entry.items()) {
    const std::vector<double> row = item.numbers(1 + dimensions);
    if (!path.empty() && row[0] <= path.back().time) item.fail("times must increase along a path");
    path.push_back({row[0], {row[1], row[2], dimensions == 3 ? row[3] : 0}});
  }
  if (path.empty()) entry.fail("must have at least one row of a time and a position");
  return path;
}

void read_place(const Entry& table, const Scenario& scenario, Emitter& emitter) {
  emitter.radius = table["radius"].number(Sign::positive);
  if (table["path"]) {
    if (table["center"]) table["center"].fail("an emitter has a center or a path, not both");
    emitter.path = read_path(table["path"], scenario.dimensions);
    emitter.repeat = table["repeat"] && table["repeat"].flag();
    return;
  }
  for (const char* key : {"repeat", "drag"}) {
    if (table[key]) table[key].fail("needs a path");
  }
  emitter.center = table["center"].vector(scenario.dimensions);
  for (int axis = 0; axis < scenario.dimensions; ++axis) {
    const double length = scenario.cells[axis] * scenario.cell_size;
    if (emitter.center[axis] < -emitter.radius || emitter.center[axis] > length + emitter.radius) {
      table["center"].fail(fmt::format("lies outside the domain, where {} runs from 0 to {:g}", "xyz"[axis], length));
    }
  }
}

void read_drive(const Entry& table, int dimensions, Emitter& emitter) {
  const bool moves_fluid = table["velocity"] || table["radial"] || table["tangential"] || table["drag"];
  emitter.drive = moves_fluid ? Drive::set : Drive::none;
  table["drive"].read(emitter.drive);
  if (moves_fluid && emitter.drive == Drive::none) table["drive"].fail("must be set or add, as a velocity is given");
  if (table["velocity"]) emitter.velocity = table["velocity"].vector(dimensions);
  table["radial"].read(emitter.radial);
  table["tangential"].read(emitter.tangential);
  table["drag"].read(emitter.drag);
  if (const Entry axis = table["axis"]) {
    if (dimensions == 2) axis.fail("a 2D emitter always turns about z; the sign of 'tangential' gives the direction");
    emitter.axis = axis.vector(3);
    if (emitter.axis == Vec3{}) axis.fail("must not be zero");
  }
}

Emitter read_emitter(const Entry& table, const Scenario& scenario) {
  table.allow_keys({"center", "radius", "density", "temperature", "color", "drive", "velocity", "radial", "tangential",
                    "drag", "axis", "start", "stop", "path", "repeat"});
  Emitter emitter;
  read_place(table, scenario, emitter);
  read_drive(table, scenario.dimensions, emitter);
  table["density"].read(emitter.density);
  table["temperature"].read(emitter.temperature);
  if (table["color"]) emitter.color = table["color"].vector(3, Sign::not_negative);
  table["start"].read(emitter.start, Sign::not_negative);
  table["stop"].read(emitter.stop);
  if (emitter.stop <= emitter.start) table["stop"].fail("must be later than 'start'");
  return emitter;
}

}  // namespace

Scenario read_scenario(const Entry& root) {
  root.allow_keys({"name", "size", "grid", "dt", "steps", "layout", "advection", "integrator", "sampling", "precision",
                   "start", "solver", "diffusion_solver", "fluid", "boundary", "initial", "emitter", "obstacle"});
  Scenario scenario;
  read_domain(root, scenario);
  root["layout"].read(scenario.layout);
  root["advection"].read(scenario.advection);
  root["integrator"].read(scenario.integrator);
  root["sampling"].read(scenario.sampling);
  root["precision"].read(scenario.precision);
  root["start"].read(scenario.start);
  root["solver"].read(scenario.solver);
  root["diffusion_solver"].read(scenario.diffusion_solver);
  scenario.fluid = read_fluid(root["fluid"]);
  read_boundary(root["boundary"], scenario);
  for (const Entry& table : root["emitter"].tables(kMaxEmitters)) {
    scenario.emitters.push_back(read_emitter(table, scenario));
  }
  return scenario;
}

}  // namespace plumebench::harness
