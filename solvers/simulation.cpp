#include "solvers/simulation.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/host_values.hpp"
#include "solvers/sources.hpp"

namespace plumebench {
namespace {

/// `source * factor + addend` on another extent, with indices wrapped. That fills a field from one value, and adds or
/// drops the repeated face of a periodic axis.
std::vector<double> tiled(const HostField& source, const Int3& extent, double factor, double addend) {
  std::vector<double> values = unset_values(cell_count(extent));
#pragma omp parallel for collapse(2) if (values.size() >= kParallelValues)
  for (int z = 0; z < extent[2]; ++z) {
    for (int y = 0; y < extent[1]; ++y) {
      const double* from = &source.values[flat_index(source.extent, {0, y % source.extent[1], z % source.extent[2]})];
      double* to = &values[flat_index(extent, {0, y, z})];
      for (int x = 0; x < extent[0]; ++x) to[x] = from[x < source.extent[0] ? x : 0] * factor + addend;
    }
  }
  return values;
}

/// If the field is a staggered component, gives the samples on a wall or an inflow their side's value.
void pin(const Velocity& velocity, const Field& field, std::vector<double>& values) {
  for (int side = 0; side < 2 * velocity.grid.dimensions; ++side) {
    const int axis = side / 2;
    const auto& [component, ghosts] = velocity.components[axis];
    if (!velocity.staggered || component != field || !ghosts[side].fixes_value()) continue;
    Int3 face = field.extent;
    face[axis] = 1;
    for (std::size_t index = 0; index < cell_count(face); ++index) {
      Int3 sample = cell_at(face, index);
      if (side == high_side(axis)) sample[axis] = field.extent[axis] - 1;
      values[flat_index(field.extent, sample)] = ghosts[side].fixed_value();
    }
  }
}

/// Zeroes what lies in a solid cell. The step itself sees to a staggered component.
void clear_solids(const Solids& solids, const Velocity& velocity, const Field& field, std::vector<double>& values) {
  if (velocity.staggered && std::ranges::contains(velocity.components, field, &Bounded::field)) return;
#pragma omp parallel for if (values.size() >= kParallelValues)
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (solids.matter[index] != Matter::fluid) values[index] = 0;
  }
}

}  // namespace

Simulation::Simulation(Backend& backend, Scenario scenario)
    : backend_(backend), scenario_(std::move(scenario)), plan_(backend, scenario_) {
  backend.load(plan_.fields());
  for (const int copy : {0, 1}) steps_[copy] = backend.prepare_program(whole_step(copy));
  if (!scenario_.initial.empty() || std::ranges::contains(scenario_.sides, SideKind::inflow, &Side::kind))
    set_state(scenario_.initial, 0);
}

Program Simulation::whole_step(int copy) const {
  Program program = plan_.transport(copy);
  program.insert(program.end(), plan_.projection(copy).begin(), plan_.projection(copy).end());
  return program;
}

void Simulation::upload_sources() {
  if (!plan_.sources()) return;
  std::vector<double> rows = source_rows(scenario_, plan_.flow(0).scalars, step_index_);
  if (rows == uploaded_sources_) return;
  backend_.upload(plan_.sources(), rows);
  uploaded_sources_ = std::move(rows);
}

void Simulation::finish_step() {
  copy_ = 1 - copy_;
  ++step_index_;
}

void Simulation::step() {
  upload_sources();
  steps_[copy_]();
  finish_step();
}

void Simulation::transport() {
  upload_sources();
  backend_.time_ms(backend_.prepare_program(plan_.transport(copy_)));  // waits, as the launch is about to go
}

void Simulation::project() {
  backend_.time_ms(backend_.prepare_program(plan_.projection(copy_)));
  finish_step();
}

Program Simulation::take_step() {
  upload_sources();
  Program program = whole_step(copy_);
  finish_step();
  return program;
}

std::vector<Simulation::StateField> Simulation::state_fields(int copy) const {
  const FlowFields& flow = plan_.flow(copy);
  std::vector<StateField> fields;
  fields.reserve(scenario_.dimensions + flow.scalars.size() + 1);
  for (int axis = 0; axis < scenario_.dimensions; ++axis) fields.push_back({flow.velocity.components[axis].field});
  for (const Field& scalar : flow.scalars) {
    fields.push_back({scalar, 1, scalar.name == "temperature" ? scenario_.fluid.ambient : 0});
  }
  fields.push_back({flow.pressure, scenario_.cell_size / stage_time(scenario_) / plan_.pressure_scale()});
  return fields;
}

FlowState Simulation::download(std::span<const StateField> fields) const {
  FlowState state;
  for (const auto& [field, unit, zero] : fields) {
    HostField stored{field.extent, backend_.download(field)};
    const Int3 extent = extent_of(scenario_, field.name);
    const bool as_stored = extent == field.extent && unit == 1 && zero == 0;
    state[std::string(field.name)] =
        as_stored ? std::move(stored) : HostField{extent, tiled(stored, extent, unit, zero)};
  }
  return state;
}

FlowState Simulation::state() const { return download(state_fields(copy_)); }

FlowState Simulation::smoke() const {
  std::vector<StateField> fields;
  for (const Field& scalar : plan_.flow(copy_).scalars) {
    if (!is_temperature(scalar)) fields.push_back({scalar});
  }
  return download(fields);
}

FlowState Simulation::transported_velocity() const {
  const std::vector<StateField> fields = state_fields(1 - copy_);
  return download(std::span(fields).first(scenario_.dimensions));
}

void Simulation::set_state(const FlowState& state, int step_index) {
  for (const auto& [field, unit, zero] : state_fields(copy_)) {
    const auto given = state.find(std::string(field.name));
    if (given == state.end()) {
      std::vector<double> values = zero_values(cell_count(field.extent));
      pin(plan_.flow(copy_).velocity, field, values);
      backend_.upload(field, values);
      continue;
    }
    const HostField& source = given->second;
    if (source.values.size() != cell_count(source.extent) ||
        (source.values.size() != 1 && source.extent != extent_of(scenario_, field.name))) {
      throw std::invalid_argument("the field '" + given->first + "' does not have the grid's shape");
    }
    std::vector<double> values = tiled(source, field.extent, 1 / unit, -zero / unit);
    pin(plan_.flow(copy_).velocity, field, values);
    if (plan_.solids()) clear_solids(*plan_.solids(), plan_.flow(copy_).velocity, field, values);
    backend_.upload(field, values);
  }
  step_index_ = step_index;
}

SolvedSystem Simulation::pressure_result() const {
  const SolveFields system = plan_.pressure_system(1 - copy_);
  const double unit = 1 / plan_.pressure_scale();
  return {plan_.pressure_solver().op(), download_scaled(backend_, system.rhs, unit * system.rhs_scale),
          download_scaled(backend_, system.x, unit),
          system.reference_squares ? unit * std::sqrt(backend_.download(system.reference_squares)[0]) : 0};
}

}  // namespace plumebench
