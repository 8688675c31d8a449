// A scenario running on a back end.
#pragma once

#include "solvers/pressure_problem.hpp"
#include "solvers/step.hpp"

namespace plumebench {

class Simulation {
 public:
  /// Starts from `scenario.initial`. Throws TooLarge before allocating. The back end must be fresh, and outlive this.
  Simulation(Backend& backend, Scenario scenario);

  /// Enqueues one step.
  void step();

  /// The same step in two halves, to look at the velocity that the projection receives.
  void transport();
  [[nodiscard]] FlowState transported_velocity() const;
  void project();

  /// The same step for a caller that runs the passes itself: it must run all of the program before anything else.
  Program take_step();

  /// In the scenario's units; the pressure is that of `du/dt = -grad p`. A temperature that is not carried is left out.
  [[nodiscard]] FlowState state() const;
  /// Only its density and any dyes.
  [[nodiscard]] FlowState smoke() const;
  /// Fields that `state` leaves out become zero, or ambient. `step_index` sets the emitters' clock.
  void set_state(const FlowState& state, int step_index);

  /// From the next step on. It has no effect outside the box that the scenario's own emitters could reach, or on fields
  /// that they left out.
  void replace_emitter(std::size_t index, Emitter emitter) { scenario_.emitters.at(index) = std::move(emitter); }

  /// The latest step's pressure equation: after a warm start, that of the correction.
  [[nodiscard]] SolvedSystem pressure_result() const;
  [[nodiscard]] Progress pressure_progress() const { return plan_.pressure_solver().progress(backend_); }

  [[nodiscard]] int step_index() const { return step_index_; }
  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const StepPlan& plan() const { return plan_; }

 private:
  /// A field of a FlowState is `stored * unit + zero`.
  struct StateField {
    Field field;
    double unit = 1;
    double zero = 0;
  };

  [[nodiscard]] std::vector<StateField> state_fields(int copy) const;
  [[nodiscard]] FlowState download(std::span<const StateField> fields) const;
  [[nodiscard]] Program whole_step(int copy) const;
  void upload_sources();
  void finish_step();

  Backend& backend_;
  Scenario scenario_;
  StepPlan plan_;
  std::array<Launch, 2> steps_;
  std::vector<double> uploaded_sources_;
  int copy_ = 0;  // which of the plan's two copies holds the state
  int step_index_ = 0;
};

}  // namespace plumebench
