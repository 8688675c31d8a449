// One fluid step on developed flow: checked, then timed.
#include <algorithm>

#include "harness/files/dump.hpp"
#include "harness/measure/bench.hpp"
#include "harness/measure/ceilings.hpp"
#include "harness/measure/flow_analysis.hpp"
#include "harness/measure/health.hpp"
#include "harness/measure/stages.hpp"
#include "harness/measure/stopwatch.hpp"
#include "solvers/host_values.hpp"

namespace plumebench::harness {
namespace {

/// Steps with the case's own solver, so that its warm start is its own and not the developed flow's.
constexpr int kSettlingSteps = 3;

/// Takes a step from `start`, which is loaded, through the gate, and then again as the whole program that is timed.
GateResult check_kernels(Backend& backend, Simulation& simulation, const FlowState& start, const Target& target) {
  const Scenario& scenario = simulation.scenario();
  GateResult gate = pass_gate(backend, simulation.take_step(), target);
  const FlowState gated = simulation.state();
  require_healthy(scenario, gated, simulation.step_index());

  simulation.set_state(start, scenario.steps);
  simulation.step();
  for (const auto& [name, field] : simulation.state()) {
    require_same("the whole step disagrees with the checked passes", name, field.values, gated.at(name).values,
                 {scenario.dimensions, field.extent});
  }
  return gate;
}

/// Takes one step, and gives the flow after it.
FlowState check_projection(Simulation& simulation, Measurement& result) {
  const Scenario& scenario = simulation.scenario();
  simulation.transport();
  const FlowState before = simulation.transported_velocity();
  simulation.project();
  FlowState after = simulation.state();
  require_healthy(scenario, after, simulation.step_index());
  SolvedSystem system = simulation.pressure_result();
  // The flow keeps the pressure of `reflection`'s midpoint. The last projection's own was solved for from zero.
  const bool reflects = scenario.integrator == Integrator::reflection;
  std::vector<double> last_pressure = reflects ? copy_of(system.x) : std::vector<double>{};
  multiply(last_pressure, scenario.cell_size / scenario.dt);
  judge_solve(scenario.solver, simulation.pressure_progress(), std::move(system), result);
  if (reflects) after.at("pressure").values.swap(last_pressure);
  const ProjectionError error = projection_error(scenario, before, after);
  if (reflects) after.at("pressure").values.swap(last_pressure);
  result.projection_error = error.velocity;
  result.divergence_left = error.divergence;
  result.largest_cfl = largest_cfl(scenario, after);
  return after;
}

void step_until(Simulation& simulation, int steps_after_end) {
  while (simulation.step_index() < simulation.scenario().steps + steps_after_end) simulation.step();
}

void start_again(Simulation& simulation, const FlowState& start) {
  simulation.set_state(start, simulation.scenario().steps);
  step_until(simulation, kSettlingSteps);
}

/// Starts again, between batches, whenever the next would end over a quarter of the scenario further on.
Timing time_steps(Backend& backend, Simulation& simulation, const FlowState& start, TimingPlan plan) {
  const int horizon = std::max(simulation.scenario().steps / 4, 16);
  const int last_step = simulation.scenario().steps + kSettlingSteps + horizon;
  plan.largest_batch = std::min(plan.largest_batch, horizon);
  const Batch steps = repeating(backend, [&] { simulation.step(); });
  return time_batches(
      [&](int count) {
        if (simulation.step_index() + count > last_step) start_again(simulation, start);
        return steps(count);
      },
      plan);
}

/// Takes one step, and gives its stages.
std::vector<Stage> count_step(Backend& backend, Simulation& simulation, Api api,
                              const std::optional<TimingPlan>& plan) {
  const Program program = simulation.take_step();
  const Launch launch = backend.prepare_program(program);
  backend.time_ms(launch);
  return stages_of(backend, program, api == Api::cpu, plan);
}

/// Of the pressure solves between the two.
double mean_iterations(const Progress& before, const Progress& now, double otherwise) {
  if (now.solves == before.solves) return otherwise;
  return static_cast<double>(now.total_iterations - before.total_iterations) /
         static_cast<double>(now.solves - before.solves);
}

/// Of every solve since `before`.
void note_outcomes(Backend& backend, const Simulation& simulation, const Progress& before, Measurement& result) {
  const Progress pressure = pressure_totals(backend, simulation);
  if (pressure.diverged_solves > 0) throw CheckFailed("a pressure solve diverged");
  if (pressure.stalled_solves > before.stalled_solves) result.outcome = Outcome::stalled;
  for (const LinearSolver* solver : simulation.plan().diffusion_solvers()) {
    const Progress diffusion = solver->progress(backend);
    if (diffusion.diverged_solves > 0) throw CheckFailed("a diffusion solve diverged");
    result.diffusion_stalled = result.diffusion_stalled || diffusion.stalled_solves > 0;
  }
}

}  // namespace

void Bench::require_room_for_step(const Case& c) {
  const Scenario& scenario = c.scenario;
  const auto backend = devices_.make_backend(c.target);
  const bool flow_held = flows_.holds(c);
  if (!flow_held) flows_.release();
  // The developed flow, the flow before and after a step, and the reference's projection or its copy of one pass.
  const std::size_t state = flow_field_count(scenario);
  require_host_room(devices_, c, (flow_held ? 2 : 3) * state + 8, 2 * state + 8);
  // The device refuses what it cannot hold before the flow is developed, and has its memory free meanwhile.
  if (!flow_held && c.target.api != Api::cpu) backend->allocate(StepPlan(*backend, scenario).fields().fields());
}

Measurement Bench::measure_step(const Case& c, const BenchOptions& options) {
  const Scenario& scenario = c.scenario;
  const Api api = c.target.api;
  require_room_for_step(c);
  const auto backend = devices_.make_backend(c.target);
  const FlowState& start = flows_.at_end(c, progress_);

  progress_.show("checking the kernels");
  const Stopwatch setup;
  Simulation simulation(*backend, scenario);
  Measurement result{.setup_ms = setup.ms(),
                     .memory_bytes = memory_of(simulation.plan().fields(), api) + backend->work_bytes()};
  simulation.set_state(start, scenario.steps);
  if (options.gate && api != Api::cpu) result.gate = check_kernels(*backend, simulation, start, c.target);

  progress_.show("checking the projection");
  // Iterations, launches and bytes come from definite steps, so that they do not depend on how many are timed.
  step_until(simulation, 1);
  const Progress before_counting = pressure_totals(*backend, simulation);
  step_until(simulation, kSettlingSteps);
  const FlowState checked = check_projection(simulation, result);
  result.stages = count_step(*backend, simulation, api, std::nullopt);
  result.iterations = mean_iterations(before_counting, pressure_totals(*backend, simulation), result.iterations);

  progress_.show("timing");
  const TimingPlan plan = timing_plan_for(devices_, api);
  const Progress before_timing = pressure_totals(*backend, simulation);
  result.timing = time_steps(*backend, simulation, start, plan);
  require_healthy(scenario, simulation.state(), simulation.step_index());
  note_outcomes(*backend, simulation, before_timing, result);

  if (!options.dump.empty()) dump_flow(options.dump, scenario, checked);
  if (options.stages) {
    start_again(simulation, start);
    simulation.step();
    result.stages = count_step(*backend, simulation, api, plan);
  }
  return result;
}

Measurement Bench::sample_step(const Case& c) {
  if (!flows_.holds(c)) require_room_for_step(c);
  const FlowState& start = flows_.at_end(c, progress_);
  progress_.show("timing");
  const auto backend = devices_.make_backend(c.target);
  Simulation simulation(*backend, c.scenario);
  start_again(simulation, start);
  Measurement result{.timing = time_steps(*backend, simulation, start, timing_plan_for(devices_, c.target.api))};
  note_outcomes(*backend, simulation, {}, result);
  return result;
}

}  // namespace plumebench::harness
