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

/// For a component along a periodic axis.
std::vector<double> without_repeated_face(const HostField& given, const Int3& extent) {
  reference::Array array(extent);
  reference::fill(array, [&](const Int3& at) { return given.values[flat_index(given.extent, at)]; });
  return std::move(array.values);
}

void upload_velocity(Backend& backend, const Velocity& velocity, const FlowState& flow) {
  for (int axis = 0; axis < velocity.grid.dimensions; ++axis) {
    const Field& field = velocity.components[axis].field;
    const HostField& given = flow.at(kComponents[axis]);
    given.extent == field.extent ? backend.upload(field, given.values)
                                 : backend.upload(field, without_repeated_face(given, field.extent));
  }
}

void exchange_velocity(reference::Memory& memory, const Velocity& velocity, FlowState& flow) {
  for (int axis = 0; axis < velocity.grid.dimensions; ++axis) {
    const Field& field = velocity.components[axis].field;
    HostField& given = flow.at(kComponents[axis]);
    if (given.extent != field.extent) given = {field.extent, without_repeated_face(given, field.extent)};
    memory.exchange(field, given.values);
  }
}

/// The squared 2-norm of the velocity in `memory`, less that of the `other` flow if there is one.
double squared_distance(reference::Memory& memory, const Velocity& velocity, const FlowState* other) {
  double sum = 0;
  for (int axis = 0; axis < velocity.grid.dimensions; ++axis) {
    const reference::Array& own = memory[velocity.components[axis].field];
    const double* others = other != nullptr ? other->at(kComponents[axis]).values.data() : nullptr;
    sum += reference::sum_over_cells(own.extent, [&](const Int3& at) {
      return std::pow(own[at] - (others != nullptr ? others[flat_index(own.extent, at)] : 0), 2);
    });
  }
  return sum;
}

/// A component of the velocity, averaged to the cells' centres.
struct CentredComponent {
  /// Central differences along `axis`, for one row of cells.
  [[nodiscard]] std::vector<double> differences(int axis, int y, int z) const {
    const double* near = field.values.data();
    const double* far = near + flat_index(field.extent, to_far_face);
    const auto centred = [&](std::size_t index) { return (near[index] + far[index]) / 2; };
    const auto next = [&](int x, int direction) {
      const auto value = [&](const Int3& cell) { return centred(flat_index(field.extent, cell)); };
      return reference::neighbour(grid, ghosts, grid.cells, value, {x, y, z}, axis, direction);
    };
    std::vector<double> row(grid.cells[0]);
    const int last = grid.cells[0] - 1;
    const int place = Int3{0, y, z}[axis];
    const bool at_side = axis != 0 && (place == 0 || place == grid.cells[axis] - 1);
    const std::size_t first = flat_index(field.extent, {0, y, z});
    const std::size_t step = flat_index(field.extent, reference::moved({}, axis, 1));
    for (int x = 1; x < last && !at_side; ++x) row[x] = (centred(first + x + step) - centred(first + x - step)) / 2;
    // Only the row's ends need ghosts, unless all of it is at a side.
    for (int x = 0; x <= last; x += at_side ? 1 : std::max(last, 1)) row[x] = (next(x, 1) - next(x, -1)) / 2;
    return row;
  }

  Grid grid;
  Ghosts ghosts;
  const HostField& field;
  Int3 to_far_face;
};

double ratio_of_roots(double squares, double reference_squares) {
  return reference_squares == 0 ? std::sqrt(squares) : std::sqrt(squares / reference_squares);
}

}  // namespace

// The case's own pressure is the first guess, so the solve is for the error itself, and four digits of it are plenty.
ProjectionError projection_error(const Scenario& scenario, FlowState before, FlowState after) {
  FieldSet fields;
  const Walls walls(fields, grid_of(scenario), solids_of(scenario));
  const Velocity velocity = add_velocity(fields, scenario, walls.table());
  const Ghosts ghosts = pressure_ghosts(scenario);
  const auto add = [&](std::string_view name) { return fields.add(name, scenario.cells, Format::fp32); };
  const LinearSolver solver(fields, {velocity.grid, ghosts, 0, walls.solids()}, converging_solver(scenario, 1e-4));
  const SolveFields system{.rhs = add("rhs"), .x = add("correction"), .spare = add("spare")};
  const Field guess = add("pressure");
  const Field squares = fields.add_sum("divergence norm");

  const auto memory = std::make_shared<reference::Memory>();
  const auto backend = reference::make_backend(memory);
  multiply(after.at("pressure").values, scenario.dt / scenario.cell_size);
  memory->exchange(guess, after.at("pressure").values);
  std::erase_if(after, [](const auto& entry) { return !std::ranges::contains(kComponents, entry.first); });
  for (const Field& field : fields.fields()) {
    const bool given = field == guess || std::ranges::contains(velocity.components, field, &Bounded::field);
    if (!given && field.content != Content::table) memory->allocate(field);
  }
  for (const auto& [table, values] : fields.tables()) {
    std::vector<double> copy = copy_of(values);
    memory->exchange(table, copy);
  }

  const auto divergence_squares = [&](const Field& pressure) {
    backend->prepare(Divergence{velocity, {pressure, ghosts}, system.rhs, squares})();
    return backend->download(squares)[0];
  };
  exchange_velocity(*memory, velocity, after);
  const double divergence_after = divergence_squares({});
  exchange_velocity(*memory, velocity, after);
  exchange_velocity(*memory, velocity, before);
  const double divergence_before = divergence_squares(guess);
  const double size = squared_distance(*memory, velocity, nullptr);

  Program program;
  solver.write(*backend, program, system);
  program.emplace_back(
      Gradient{.velocity = velocity, .correction = {system.x, ghosts}, .pressure = guess, .pressure_to = system.spare});
  walls.impose(program, velocity);
  backend->prepare_program(program)();
  return {ratio_of_roots(squared_distance(*memory, velocity, &after), size),
          ratio_of_roots(divergence_after, divergence_before)};
}

// The reference's pass gives the same values, but needs seven more arrays, and a dump would wait for it.
HostField vorticity_of(const Scenario& scenario, const FlowState& flow) {
  const Int3& cells = scenario.cells;
  std::vector<CentredComponent> velocity;
  velocity.reserve(scenario.dimensions);
  for (int axis = 0; axis < scenario.dimensions; ++axis) {
    velocity.push_back({grid_of(scenario), velocity_ghosts(scenario, axis), flow.at(kComponents[axis]),
                        reference::moved({}, axis, scenario.layout == Layout::staggered ? 1 : 0)});
  }
  HostField vorticity{cells, unset_values(cell_count(cells))};
  const double per_length = 1 / scenario.cell_size;
  reference::for_each_row(cells, [&](int y, int z) {
    const std::span row(&vorticity.values[flat_index(cells, {0, y, z})], cells[0]);
    std::ranges::fill(row, 0);
    for (int axis = scenario.dimensions == 2 ? 2 : 0; axis < 3; ++axis) {
      const int next = (axis + 1) % 3;
      const int last = (axis + 2) % 3;
      const std::vector<double> plus = velocity[last].differences(next, y, z);
      const std::vector<double> minus = velocity[next].differences(last, y, z);
      for (int x = 0; x < cells[0]; ++x) {
        const double curl = plus[x] - minus[x];
        row[x] = scenario.dimensions == 2 ? curl : row[x] + curl * curl;
      }
    }
    for (double& value : row) value = per_length * (scenario.dimensions == 2 ? value : std::sqrt(value));
  });
  return vorticity;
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
