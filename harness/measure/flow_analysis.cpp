#include "harness/measure/flow_analysis.hpp"

#include <cmath>
#include <utility>

#include "harness/scenario/geometry.hpp"
#include "harness/scenario/regrid.hpp"
#include "reference/array.hpp"
#include "reference/backend.hpp"
#include "solvers/obstacles.hpp"
#include "solvers/pressure_problem.hpp"
#include "solvers/walls.hpp"

namespace plumebench::harness {
namespace {

Velocity add_velocity(FieldSet& fields, const Scenario& scenario, const Field& walls = {}) {
  Velocity velocity{.grid = grid_of(scenario), .staggered = scenario.layout == Layout::staggered, .walls = walls};
  for (int axis = 0; axis < scenario.dimensions; ++axis) {
    const Int3 extent = velocity.grid.periodic[axis] ? scenario.cells : extent_of(scenario, kComponents[axis]);
    velocity.components[axis] = {fields.add(kComponents[axis], extent, Format::fp32), velocity_ghosts(scenario, axis)};
  }
  return velocity;
}

void upload_velocity(Backend& backend, const Velocity& velocity, const FlowState& flow) {
  for (int axis = 0; axis < velocity.grid.dimensions; ++axis) {
    const Field& field = velocity.components[axis].field;
    const HostField& given = flow.at(kComponents[axis]);
    if (given.extent == field.extent) {
      backend.upload(field, given.values);
      continue;
    }
    reference::Array without_repeated_face(field.extent);
    reference::fill(without_repeated_face, [&](const Int3& at) { return given.values[flat_index(given.extent, at)]; });
    backend.upload(field, without_repeated_face.values);
  }
}

double ratio_of_roots(double squares, double reference_squares) {
  return reference_squares == 0 ? std::sqrt(squares) : std::sqrt(squares / reference_squares);
}

}  // namespace

// The case's own pressure is the first guess, so the solve is for the error itself, and four digits of it are plenty.
ProjectionError projection_error(const Scenario& scenario, const FlowState& before, const FlowState& after) {
  FieldSet fields;
  const Walls walls(fields, grid_of(scenario), solids_of(scenario));
  const Velocity velocity = add_velocity(fields, scenario, walls.table());
  const Ghosts ghosts = pressure_ghosts(scenario);
  const auto add = [&](std::string_view name) { return fields.add(name, scenario.cells, Format::fp32); };
  const LinearSolver solver(fields, {velocity.grid, ghosts, 0, walls.solids()}, converging_solver(scenario, 1e-4));
  const SolveFields system{.rhs = add("rhs"), .x = add("correction"), .spare = add("spare")};
  const Field guess = add("pressure");
  const Field squares = fields.add_sum("divergence norm");
  const auto backend = reference::make_backend();
  backend->load(fields);

  const auto divergence_squares = [&](const FlowState& flow, const Field& pressure) {
    upload_velocity(*backend, velocity, flow);
    backend->prepare(Divergence{velocity, {pressure, ghosts}, system.rhs, squares})();
    return backend->download(squares)[0];
  };
  std::vector<double> pressure = copy_of(after.at("pressure").values);
  multiply(pressure, scenario.dt / scenario.cell_size);
  backend->upload(guess, std::exchange(pressure, {}));
  const double divergence_after = divergence_squares(after, {});
  const double divergence_before = divergence_squares(before, guess);

  Program program;
  solver.write(*backend, program, system);
  program.emplace_back(
      Gradient{.velocity = velocity, .correction = {system.x, ghosts}, .pressure = guess, .pressure_to = system.spare});
  walls.impose(program, velocity);
  backend->prepare_program(program)();

  double error = 0;
  double size = 0;
  for (int axis = 0; axis < scenario.dimensions; ++axis) {
    const Field& field = velocity.components[axis].field;
    const std::vector<double> exact = backend->download(field);
    const HostField& received = before.at(kComponents[axis]);
    const HostField& result = after.at(kComponents[axis]);
    error += reference::sum_over_cells(field.extent, [&](const Int3& at) {
      return std::pow(result.values[flat_index(result.extent, at)] - exact[flat_index(field.extent, at)], 2);
    });
    size += reference::sum_over_cells(
        field.extent, [&](const Int3& at) { return std::pow(received.values[flat_index(received.extent, at)], 2); });
  }
  return {ratio_of_roots(error, size), ratio_of_roots(divergence_after, divergence_before)};
}

HostField vorticity_of(const Scenario& scenario, const FlowState& flow) {
  FieldSet fields;
  Vorticity pass{.velocity = add_velocity(fields, scenario),
                 .magnitude = fields.add("magnitude", scenario.cells, Format::fp32)};
  for (int axis = scenario.dimensions == 2 ? 2 : 0; axis < 3; ++axis) {
    pass.curl[axis] = fields.add("curl", scenario.cells, Format::fp32);
  }
  const auto backend = reference::make_backend();
  backend->load(fields);
  upload_velocity(*backend, pass.velocity, flow);
  backend->prepare(pass)();
  return {scenario.cells,
          download_scaled(*backend, scenario.dimensions == 2 ? pass.curl[2] : pass.magnitude, 1 / scenario.cell_size)};
}

HostField divergence_of(const Scenario& scenario, const FlowState& flow) {
  FieldSet fields;
  const Walls walls(fields, grid_of(scenario), solids_of(scenario));
  const Divergence pass{.velocity = add_velocity(fields, scenario, walls.table()),
                        .rhs = fields.add("divergence", scenario.cells, Format::fp32),
                        .scale = 1 / scenario.cell_size};
  const auto backend = reference::make_backend();
  backend->load(fields);
  upload_velocity(*backend, pass.velocity, flow);
  backend->prepare(pass)();
  return {scenario.cells, backend->download(pass.rhs)};
}

std::vector<HostField> centred_velocity(const Scenario& scenario, const FlowState& flow) {
  std::vector<HostField> components(scenario.dimensions);
  for (int axis = 0; axis < scenario.dimensions; ++axis) {
    components[axis] = resampled(flow.at(kComponents[axis]), scenario.cells, scenario.cells, scenario.cells);
  }
  return components;
}

}  // namespace plumebench::harness
