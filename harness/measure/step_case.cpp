// One fluid step on developed flow: checked, then timed.
#include <algorithm>

#include "harness/files/dump.hpp"
#include "harness/measure/bench.hpp"
#include "harness/measure/ceilings.hpp"
#include "harness/measure/flow_analysis.hpp"
#include "harness/measure/health.hpp"
#include "harness/measure/stages.hpp"
#include "harness/measure/stopwatch.hpp"
#include "harness/scenario/regrid.hpp"
#include "solvers/host_values.hpp"

namespace plumebench::harness {
namespace {

/// Steps with the case's own solver, so that its warm start is its own and not the developed flow's.
constexpr int kSettlingSteps = 3;

/// The developed flow. One from a smaller grid is interpolated each time, since the host has no room to keep it.
struct StartingFlow {
  const FlowState& flow;
  Int3 cells;

  void load_into(Simulation& simulation) const {
    const Scenario& scenario = simulation.scenario();
    cells == scenario.cells ? simulation.set_state(flow, scenario.steps)
                            : simulation.set_state(resampled(flow, cells, scenario), scenario.steps);
  }
};

/// Takes a step from `start`, which is loaded, through the gate, and then again as the whole program that is timed.
GateResult check_kernels(Backend& backend, Simulation& simulation, const StartingFlow& start, const Target& target) {
  const Scenario& scenario = simulation.scenario();
  GateResult gate = pass_gate(backend, simulation.take_step(), target);
  const FlowState gated = simulation.state();
  require_healthy(scenario, gated, simulation.step_index());

  start.load_into(simulation);
  simulation.step();
  for (const auto& [name, field] : simulation.state()) {
    require_same("the whole step disagrees with the checked passes", name, field.values, gated.at(name).values,
                 {scenario.dimensions, field.extent});
  }
  return gate;
}

/// Takes one step. Gives the flow after it if it is to `keep` it.
FlowState check_projection(Simulation& simulation, Measurement& result, bool keep) {
  const Scenario& scenario = simulation.scenario();
  simulation.transport();
  FlowState before = simulation.transported_velocity();
  simulation.project();
  FlowState after = simulation.state();
  require_healthy(scenario, after, simulation.step_index());
  result.largest_cfl = largest_cfl(scenario, after);
  FlowState kept = keep ? after : FlowState{};
  after.erase("density");  // room for the system
  after.erase("temperature");
  SolvedSystem system = simulation.pressure_result();
  // The flow keeps the pressure of `reflection`'s midpoint. The last projection's own was solved for from zero.
  if (scenario.integrator == Integrator::reflection) {
    std::vector<double>& pressure = after.at("pressure").values;
    pressure = copy_of(system.x);
    multiply(pressure, scenario.cell_size / scenario.dt);
  }
  judge_solve(scenario.solver, simulation.pressure_progress(), std::move(system), result);
  const ProjectionError error = projection_error(scenario, std::move(before), std::move(after));
  result.projection_error = error.velocity;
  result.divergence_left = error.divergence;
  return kept;
}

void step_until(Simulation& simulation, int steps_after_end) {
  while (simulation.step_index() < simulation.scenario().steps + steps_after_end) simulation.step();
}

void start_again(Simulation& simulation, const StartingFlow& start) {
  start.load_into(simulation);
  step_until(simulation, kSettlingSteps);
}

/// Starts again, between batches, whenever the next would end over a quarter of the scenario further on.
Timing time_steps(Backend& backend, Simulation& simulation, const StartingFlow& start, TimingPlan plan) {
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

Case Bench::gated_twin(const Case& c) const {
  Case twin = c;
  if (c.target.api == Api::cpu || cell_count(c.scenario.cells) <= most_gated_cells_) return twin;
  for (int longest = std::ranges::max(c.scenario.cells); cell_count(twin.scenario.cells) > most_gated_cells_ / 16;) {
    longest = ceil_div(longest, 2);
    twin.scenario = on_grid(c.scenario, {longest});
  }
  return twin;
}

void Bench::require_room_for_step(const Case& c, bool dumps) {
  const Scenario& scenario = c.scenario;
  const auto backend = devices_.make_backend(c.target);
  const Case twin = gated_twin(c);
  const bool flow_held = flows_.holds(twin);
  if (!flow_held) flows_.release();
  const std::size_t state = flow_field_count(scenario);
  // The developed flow, the flow before and after a step, and the reference's projection or its copy of one pass.
  std::size_t copies = (flow_held ? 2 : 3) * state + 8;
  // Otherwise only the velocity before the projection, the flow after it, and a solve.
  const bool lean = twin.scenario.cells != scenario.cells && !dumps && scenario.obstacles.empty();
  if (lean) copies = scenario.dimensions + state + 4;
  require_host_room(devices_, c, copies, 2 * state + 8);
  // The device refuses what it cannot hold before the flow is developed, and has its memory free meanwhile.
  if (!flow_held && c.target.api != Api::cpu) backend->allocate(StepPlan(*backend, scenario).fields().fields());
}

Measurement Bench::measure_step(const Case& c, const BenchOptions& options) {
  const Scenario& scenario = c.scenario;
  const Api api = c.target.api;
  require_room_for_step(c, !options.dump.empty());
  const auto backend = devices_.make_backend(c.target);
  const Case twin = gated_twin(c);
  const StartingFlow start{flows_.at_end(twin, progress_), twin.scenario.cells};
  const bool gates = options.gate && api != Api::cpu;

  progress_.show("checking the kernels");
  Measurement result;
  if (gates && start.cells != scenario.cells) {
    const auto twin_backend = devices_.make_backend(c.target);
    Simulation smaller(*twin_backend, twin.scenario);
    start.load_into(smaller);
    result.gate = check_kernels(*twin_backend, smaller, start, c.target);
    result.gate_grid = start.cells;
  }
  const Stopwatch setup;
  Simulation simulation(*backend, scenario);
  result.setup_ms = setup.ms();
  result.memory_bytes = memory_of(simulation.plan().fields(), api) + backend->work_bytes();
  start.load_into(simulation);
  if (gates && !result.gate_grid) result.gate = check_kernels(*backend, simulation, start, c.target);

  progress_.show("checking the projection");
  // Iterations, launches and bytes come from definite steps, so that they do not depend on how many are timed.
  step_until(simulation, 1);
  const Progress before_counting = pressure_totals(*backend, simulation);
  step_until(simulation, kSettlingSteps);
  const FlowState checked = check_projection(simulation, result, !options.dump.empty());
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
  const Case twin = gated_twin(c);
  if (!flows_.holds(twin) || twin.scenario.cells != c.scenario.cells) require_room_for_step(c);
  const StartingFlow start{flows_.at_end(twin, progress_), twin.scenario.cells};
  progress_.show("timing");
  const auto backend = devices_.make_backend(c.target);
  Simulation simulation(*backend, c.scenario);
  start_again(simulation, start);
  Measurement result{.timing = time_steps(*backend, simulation, start, timing_plan_for(devices_, c.target.api))};
  note_outcomes(*backend, simulation, {}, result);
  return result;
}

}  // namespace plumebench::harness
