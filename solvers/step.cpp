#include "solvers/step.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solvers/pressure_problem.hpp"
#include "solvers/sources.hpp"

namespace plumebench {
namespace {

constexpr std::array kVelocityNames = {"u", "v", "w"};
constexpr std::array kCurlNames = {"curl x", "curl y", "curl z"};

bool is_temperature(const Field& scalar) { return scalar.name == "temperature"; }

std::array<Field, 3> fields_of(const Velocity& velocity) {
  return {velocity.components[0].field, velocity.components[1].field, velocity.components[2].field};
}

Advect advection(const Scenario& scenario, const FlowFields& from, const FlowFields& to) {
  const Fluid& fluid = scenario.fluid;
  Advect pass{.velocity = from.velocity,
              .velocity_to = fields_of(to.velocity),
              .velocity_decay = std::exp(-fluid.velocity_decay * scenario.dt),
              .cells_per_speed = scenario.dt / scenario.cell_size,
              .midpoint = scenario.advection == Advection::rk2,
              .hardware = scenario.sampling == Sampling::hardware};
  for (std::size_t i = 0; i < from.scalars.size(); ++i) {
    const double rate = is_temperature(from.scalars[i]) ? fluid.cooling : fluid.decay;
    pass.scalars.push_back({from.scalars[i], to.scalars[i], std::exp(-rate * scenario.dt)});
  }
  const Ghosts temperatures = temperature_ghosts(scenario);
  for (int side = 0; side < 2 * scenario.dimensions; ++side) {
    pass.admits[side] = scenario.sides[side].kind == SideKind::open || scenario.sides[side].kind == SideKind::inflow;
    for (CarriedScalar& scalar : pass.scalars) {
      if (is_temperature(scalar.from)) scalar.entering[side] = temperatures[side].fixed_value();
    }
  }
  return pass;
}

}  // namespace

// Divergence and pressure are stored in cells per step, whatever the scenario's units. A CFL number C bounds the first
// by 6 C and the second by C times the longest axis, so these scales fit fp16 up to C of about 250.
StepPlan::StepPlan(const Backend& backend, const Scenario& scenario)
    : grid_(grid_of(scenario)),
      solver_format_(solver_format(scenario.precision)),
      pressure_solver_(fields_, {grid_, pressure_ghosts(scenario)}, scenario.solver),
      divergence_(fields_.shared("rhs", grid_.cells, solver_format_)),
      divergence_squares_(fields_.add_sum("divergence norm")),
      correction_(fields_.shared("correction", grid_.cells, solver_format_)),
      warm_(scenario.start == Start::warm),
      divergence_scale_(power_of_two_below(32 * scenario.dt / scenario.cell_size)),
      pressure_scale_(power_of_two_below(256 * scenario.dt / scenario.cell_size / std::ranges::max(grid_.cells))) {
  add_flow_fields(backend, scenario);
  add_diffusions(scenario);
  if (!scenario.emitters.empty()) {
    sources_ = fields_.add_table("sources", {source_column::kCount, static_cast<int>(scenario.emitters.size()), 1},
                                 source_rows(scenario, flow_[0].scalars, 0));
  }
  for (const int copy : {0, 1}) {
    write_transport(backend, scenario, copy);
    write_projection(backend, scenario, copy);
  }
}

void StepPlan::add_flow_fields(const Backend& backend, const Scenario& scenario) {
  const Format format = flow_format(scenario.precision);
  for (FlowFields& flow : flow_) {
    flow.velocity = {.grid = grid_, .staggered = scenario.layout == Layout::staggered};
    for (int axis = 0; axis < grid_.dimensions; ++axis) {
      Int3 extent = grid_.cells;
      if (flow.velocity.staggered && !grid_.periodic[axis]) ++extent[axis];
      flow.velocity.components[axis] = {fields_.add(kVelocityNames[axis], extent, format),
                                        velocity_ghosts(scenario, axis)};
    }
    if (carries_temperature(scenario)) {
      const auto [density, temperature] = fields_.add_partners("density", "temperature", grid_.cells, format);
      flow.scalars = {density, temperature};
    } else {
      flow.scalars = {fields_.add("density", grid_.cells, format)};
    }
    if (carries_dyes(scenario)) {
      for (const char* dye : {"red", "green", "blue"}) flow.scalars.push_back(fields_.add(dye, grid_.cells, format));
    }
    flow.pressure = fields_.add("pressure", grid_.cells, solver_format_);
  }
  if (scenario.fluid.confinement != 0 && backend.fuses(Forces{{flow_[1].velocity}, 0, fields_of(flow_[0].velocity)})) {
    advected_ = std::exchange(flow_[1].velocity, flow_[0].velocity);
  }
}

// Implicit diffusion changes `x` by the `d` of `(Laplacian - h^2 / (coefficient * dt)) d = -Laplacian x`.
void StepPlan::add_diffusions(const Scenario& scenario) {
  const auto add = [&](std::vector<Diffusion>& list, int index, double coefficient, const Bounded& target, int axis) {
    if (coefficient == 0) return;
    Operator op{.grid = grid_, .shift = scenario.cell_size * scenario.cell_size / (coefficient * scenario.dt)};
    op.grid.cells = target.field.extent;
    Int3 first = {};
    for (int side = 0; side < kSides; ++side) {
      op.ghosts[side].factor = target.ghosts[side].factor;
      if (side / 2 != axis || !target.ghosts[side].fixes_value()) continue;
      op.ghosts[side] = Ghost::zero_beyond();  // a pinned sample is no unknown
      --op.grid.cells[axis];
      if (side == low_side(axis)) first[axis] = 1;
    }
    if (cell_count(op.grid.cells) == 0) return;
    list.push_back({index, first, target.ghosts, LinearSolver(fields_, op, scenario.diffusion_solver)});
  };

  constexpr int kNotStaggered = -1;
  const FlowFields& flow = flow_[0];
  for (int index = 0; index < static_cast<int>(flow.scalars.size()); ++index) {
    const bool heat = is_temperature(flow.scalars[index]);
    add(scalar_diffusions_, index, heat ? scenario.fluid.heat_diffusion : scenario.fluid.density_diffusion,
        {flow.scalars[index], heat ? temperature_ghosts(scenario) : Ghosts{}}, kNotStaggered);
  }
  for (int axis = 0; axis < grid_.dimensions; ++axis) {
    add(velocity_diffusions_, axis, scenario.fluid.viscosity, flow.velocity.components[axis],
        flow.velocity.staggered ? axis : kNotStaggered);
  }
}

void StepPlan::write_transport(const Backend& backend, const Scenario& scenario, int copy) {
  Program& program = transport_[copy];
  const FlowFields& from = flow_[copy];
  const FlowFields& to = flow_[1 - copy];

  if (sources_) {
    const auto [begin, end] = source_bounds(scenario);
    program.emplace_back(Emit{from.velocity, from.scalars, sources_, begin, end});
  }
  program.emplace_back(advection(scenario, from, {advected_.value_or(to.velocity), to.scalars}));
  for (const Diffusion& diffusion : scalar_diffusions_) {
    write_diffusion(backend, program, diffusion, to.scalars[diffusion.index]);
  }
  write_forces(program, scenario, 1 - copy);
  for (const Diffusion& diffusion : velocity_diffusions_) {
    write_diffusion(backend, program, diffusion, to.velocity.components[diffusion.index].field);
  }
}

void StepPlan::write_diffusion(const Backend& backend, Program& program, const Diffusion& diffusion,
                               const Field& field) {
  const Int3& cells = diffusion.solver.op().grid.cells;
  const SolveFields system{.rhs = fields_.shared("rhs", cells, solver_format_),
                           .x = fields_.shared("correction", cells, solver_format_),
                           .spare = fields_.shared("spare", cells, solver_format_)};
  program.emplace_back(Curvature{grid_, {field, diffusion.ghosts}, diffusion.first, system.rhs});
  diffusion.solver.write(backend, program, system);
  program.emplace_back(AddChange{system.x, diffusion.first, field});
}

void StepPlan::write_forces(Program& program, const Scenario& scenario, int copy) {
  const FlowFields& flow = flow_[copy];
  const Fluid& fluid = scenario.fluid;
  const Field temperature = carries_temperature(scenario) ? flow.scalars[1] : Field{};
  const Buoyancy buoyancy{advected_.value_or(flow.velocity), flow.scalars[0], temperature,
                          fluid.thermal_lift * scenario.dt, fluid.density_weight * scenario.dt};
  const double gain = fluid.confinement * scenario.dt;
  if (advected_) {
    program.emplace_back(Forces{buoyancy, gain, fields_of(flow.velocity)});
    return;
  }
  if (fluid.density_weight != 0 || (temperature && fluid.thermal_lift != 0)) program.emplace_back(buoyancy);
  if (fluid.confinement == 0) return;

  const Format format = flow_format(scenario.precision);
  std::array<Field, 3> curl;
  for (int axis = grid_.dimensions == 2 ? 2 : 0; axis < 3; ++axis) {
    curl[axis] = fields_.shared(kCurlNames[axis], grid_.cells, format);
  }
  const Field magnitude = fields_.shared("curl magnitude", grid_.cells, format);
  program.emplace_back(Vorticity{flow.velocity, curl, magnitude});
  program.emplace_back(Confine{flow.velocity, curl, magnitude, gain});
}

// A warm step solves for a correction, with the next pressure as the spare; a cold one solves straight into it.
SolveFields StepPlan::pressure_system(int copy) const {
  const Field& next = flow_[1 - copy].pressure;
  return {.rhs = divergence_,
          .rhs_scale = pressure_scale_ / divergence_scale_,
          .x = warm_ ? correction_ : next,
          .spare = warm_ ? next : correction_,
          .reference_squares = warm_ ? divergence_squares_ : Field{}};
}

void StepPlan::write_projection(const Backend& backend, const Scenario& scenario, int copy) {
  Program& program = projection_[copy];
  const Velocity& velocity = flow_[1 - copy].velocity;
  const Ghosts ghosts = pressure_ghosts(scenario);
  const SolveFields system = pressure_system(copy);
  const Field old_pressure = warm_ ? flow_[copy].pressure : Field{};

  program.emplace_back(Divergence{.velocity = velocity,
                                  .pressure = {old_pressure, ghosts},
                                  .rhs = system.rhs,
                                  .squares = system.reference_squares,
                                  .scale = divergence_scale_,
                                  .pressure_scale = 1 / system.rhs_scale,
                                  .norm_scale = pressure_scale_});
  pressure_solver_.write(backend, program, system);
  program.emplace_back(Gradient{.velocity = velocity,

                                .correction = {system.x, ghosts},
                                .pressure = old_pressure,
                                .pressure_to = warm_ ? flow_[1 - copy].pressure : Field{},
                                .scale = 1 / pressure_scale_});
}

std::vector<const LinearSolver*> StepPlan::diffusion_solvers() const {
  std::vector<const LinearSolver*> solvers;
  for (const auto* list : {&scalar_diffusions_, &velocity_diffusions_}) {
    for (const Diffusion& diffusion : *list) solvers.push_back(&diffusion.solver);
  }
  return solvers;
}

}  // namespace plumebench
