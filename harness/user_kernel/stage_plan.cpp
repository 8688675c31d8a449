#include "harness/user_kernel/stage_plan.hpp"

#include <cmath>

#include "solvers/relax.hpp"

namespace plumebench::harness::user {
namespace {

class Planner {
 public:
  Planner(const Task& task, const Int3& cells, Format format)
      : task_(task), grid_{task.dimensions, cells}, format_(format) {}

  StagePlan plan(const Backend& backend, bool several_sweeps) {
    const double dt = task_["dt"];
    const double h = task_["cell_size"];
    switch (task_.stage) {
      case Stage::advect:
        add(advection());
        break;
      case Stage::buoyancy:
        add(Buoyancy{velocity_in_place(), input(Quantity::density), input(Quantity::temperature),
                     dt * task_["thermal_lift"], dt * task_["density_weight"]});
        break;
      case Stage::vorticity:
        add(Vorticity{velocity(), curl(plan_.to), output(Quantity::magnitude)});
        break;
      case Stage::confinement:
        add(Confine{velocity_in_place(), curl(plan_.from), input(Quantity::magnitude), dt * task_["confinement"]});
        break;
      case Stage::divergence:
        add(Divergence{.velocity = velocity(), .rhs = output(Quantity::divergence), .scale = 1 / h});
        break;
      case Stage::gradient:
        add(Gradient{.velocity = velocity_in_place(), .correction = {input(Quantity::pressure)}, .scale = 1 / h});
        break;
      default:
        relax(backend, several_sweeps);
    }
    return std::move(plan_);
  }

 private:
  void add(Pass pass) { plan_.passes.push_back(std::move(pass)); }

  Field make(Quantity quantity) {
    const bool face = task_.is_face(quantity);
    const Int3 extent = face ? reference::moved(grid_.cells, static_cast<int>(quantity), 1) : grid_.cells;
    return plan_.fields.add(spellings(quantity).at(static_cast<std::size_t>(quantity)), extent, format_);
  }
  Field input(Quantity quantity) { return plan_.from[quantity] = make(quantity); }
  Field output(Quantity quantity) { return plan_.to[quantity] = make(quantity); }

  Velocity velocity() {
    Velocity velocity{.grid = grid_, .staggered = task_.layout == Layout::staggered};
    for (int axis = 0; axis < grid_.dimensions; ++axis) velocity.components[axis].field = input(velocity_along(axis));
    return velocity;
  }

  Velocity velocity_in_place() {
    const Velocity result = velocity();
    for (const Quantity component : velocity_in(grid_.dimensions)) plan_.to[component] = plan_.from[component];
    return result;
  }

  std::array<Field, 3> curl(std::map<Quantity, Field>& side) {
    std::array<Field, 3> fields;
    for (int axis = grid_.dimensions == 2 ? 2 : 0; axis < 3; ++axis) {
      fields[axis] = side[curl_along(axis)] = make(curl_along(axis));
    }
    return fields;
  }

  Advect advection() {
    const double dt = task_["dt"];
    Advect pass{.velocity = velocity(),
                .velocity_decay = std::exp(-task_["velocity_decay"] * dt),
                .cells_per_speed = dt / task_["cell_size"],
                .midpoint = task_.advection == Advection::rk2,
                .hardware = task_.sampling == Sampling::hardware};
    for (int axis = 0; axis < grid_.dimensions; ++axis) pass.velocity_to[axis] = output(velocity_along(axis));
    pass.scalars = {{input(Quantity::density), output(Quantity::density), std::exp(-task_["decay"] * dt)}};
    if (task_.inputs.contains(Quantity::temperature)) {
      pass.scalars.push_back(
          {input(Quantity::temperature), output(Quantity::temperature), std::exp(-task_["cooling"] * dt)});
    }
    return pass;
  }

  void relax(const Backend& backend, bool several_sweeps) {
    constexpr int kSweeps = 8;
    const System system{make_level(plan_.fields, {grid_}, 0, WallDivisor::own_value), input(Quantity::divergence),
                        task_["cell_size"] * task_["cell_size"]};
    Iterate x(input(Quantity::pressure), output(Quantity::pressure));
    x.advance();
    if (task_.stage == Stage::jacobi) {
      plan_.launches = several_sweeps ? kSweeps : 1;
      write_jacobi(backend, plan_.passes, system, x, plan_.launches);
    } else if (several_sweeps) {
      plan_.launches = 2 * kSweeps;
      write_smooth(backend, plan_.passes, {.system = system, .sweeps = kSweeps, .weight = task_["omega"]}, x);
    } else {
      add(HalfSweep{system, x.current(), x.spare(), static_cast<int>(task_["colour"]), task_["omega"]});
    }
  }

  const Task& task_;
  Grid grid_;
  Format format_;
  StagePlan plan_;
};

}  // namespace

StagePlan plan_stage(const Backend& backend, const Task& task, const Int3& cells, Format format, bool several_sweeps) {
  return Planner(task, cells, format).plan(backend, several_sweeps);
}

}  // namespace plumebench::harness::user
