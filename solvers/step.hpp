// The stable-fluids step, planned once for every back end.
#pragma once

#include "solvers/linear_solver.hpp"
#include "solvers/scenario.hpp"

namespace plumebench {

/// One copy of what a step carries forward. A step reads one copy and leaves its result in the other.
struct FlowFields {
  Velocity velocity;
  std::vector<Field> scalars;  // density; temperature above ambient, red, green and blue if carried
  Field pressure;
};

/// The fields and passes of a scenario's step. It allocates nothing.
class StepPlan {
 public:
  StepPlan(const Backend& backend, const Scenario& scenario);

  [[nodiscard]] const FieldSet& fields() const { return fields_; }
  [[nodiscard]] const FlowFields& flow(int copy) const { return flow_[copy]; }
  /// The step from `flow(copy)` up to the projection, and the projection.
  [[nodiscard]] const Program& transport(int copy) const { return transport_[copy]; }
  [[nodiscard]] const Program& projection(int copy) const { return projection_[copy]; }

  [[nodiscard]] const Field& sources() const { return sources_; }
  [[nodiscard]] const LinearSolver& pressure_solver() const { return pressure_solver_; }
  [[nodiscard]] std::vector<const LinearSolver*> diffusion_solvers() const;
  [[nodiscard]] SolveFields pressure_system(int copy) const;
  /// Stored pressure per unit of the pressure whose differences are changes of velocity.
  [[nodiscard]] double pressure_scale() const { return pressure_scale_; }

 private:
  struct Diffusion {
    int index;   // of the scalar or the velocity component
    Int3 first;  // the first sample that is not pinned
    Ghosts ghosts;
    LinearSolver solver;
  };

  void add_flow_fields(const Backend& backend, const Scenario& scenario);
  void add_diffusions(const Scenario& scenario);
  void write_transport(const Backend& backend, const Scenario& scenario, int copy);
  void write_diffusion(const Backend& backend, Program& program, const Diffusion& diffusion, const Field& field);
  void write_forces(Program& program, const Scenario& scenario, int copy);
  void write_projection(const Backend& backend, const Scenario& scenario, int copy);

  FieldSet fields_;
  Grid grid_;
  Format solver_format_;
  std::array<FlowFields, 2> flow_;
  /// Present if the forces are fused. They then take the velocity from here back to where it came from, so that both
  /// copies of the flow share one.
  std::optional<Velocity> advected_;
  LinearSolver pressure_solver_;
  std::vector<Diffusion> scalar_diffusions_;
  std::vector<Diffusion> velocity_diffusions_;
  Field sources_;
  Field divergence_;
  Field divergence_squares_;
  Field correction_;
  bool warm_;
  double divergence_scale_;
  double pressure_scale_;
  std::array<Program, 2> transport_;
  std::array<Program, 2> projection_;
};

}  // namespace plumebench
