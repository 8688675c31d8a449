// One pressure solve: checked, then timed.
#include <algorithm>

#include "harness/files/dump.hpp"
#include "harness/measure/bench.hpp"
#include "harness/measure/ceilings.hpp"
#include "harness/measure/health.hpp"
#include "harness/measure/noise.hpp"
#include "harness/measure/stages.hpp"
#include "harness/measure/stopwatch.hpp"
#include "harness/scenario/geometry.hpp"
#include "reference/residual.hpp"
#include "solvers/host_values.hpp"
#include "solvers/obstacles.hpp"

namespace plumebench::harness {
namespace {

Operator operator_of(const Case& c) { return {.grid = grid_of(c.scenario), .solids = solids_of(c.scenario)}; }

std::string workload_of(const Case& c) { return c.scenario.name + "/" + c.hash; }

}  // namespace

bool Bench::holds_rhs(const Case& c) const { return rhs_.workload == workload_of(c) && rhs_.cells == c.scenario.cells; }

void Bench::prepare_rhs(const Case& c, const Operator& op) {
  RightHandSide rhs{workload_of(c), op.grid.cells, c.rhs ? copy_of(c.rhs->values) : noise(cell_count(op.grid.cells))};
  if (op.solids) {
    clear_solid_cells(*op.solids, rhs.values);
    rhs.geometry = {rhs.values.size() - std::ranges::count(op.solids->matter, Matter::fluid),
                    regions_of(op.grid, *op.solids).sides.size()};
  }
  if (c.rhs) require_finite("before the solve", "rhs", rhs.values, op.grid);
  rhs.mean_removed = reference::make_compatible(op, rhs.values);
  // Rounding leaves a little of a large mean, and that may be all there is.
  if (c.rhs) rhs.mean_removed += reference::make_compatible(op, rhs.values);
  rhs_ = std::move(rhs);
}

Measurement Bench::measure_solve(const Case& c, const BenchOptions& options) {
  const Scenario& settings = c.scenario;
  const Api api = c.target.api;
  const auto backend = devices_.make_backend(c.target);
  const bool rhs_held = holds_rhs(c);
  if (!rhs_held) rhs_ = {};
  // The right-hand side, a first result, and the gate's copies of one pass.
  require_host_room(devices_, c, rhs_held ? 7 : 8, 5);
  progress_.show("setting up");
  const Operator op = operator_of(c);
  const Stopwatch setup;
  PressureProblem problem(*backend, op, settings.solver, settings.precision);
  Measurement result{.setup_ms = setup.ms(), .memory_bytes = memory_of(problem.fields(), api) + backend->work_bytes()};
  if (!rhs_held) prepare_rhs(c, op);
  result.rhs_mean_removed = rhs_.mean_removed;
  result.geometry = rhs_.geometry;
  problem.set_rhs(rhs_.values);

  // The prepared program goes first, while no right answer lies in the fields for it to leave there.
  progress_.show("checking");
  problem.solve();
  const Progress progress = problem.progress();
  SolvedSystem first = problem.result();
  std::vector<double> pressure;
  const auto require_first_result = [&](std::string_view what) {
    if (api != Api::cpu) require_same(what, "pressure", problem.result().x, pressure, op.grid);
  };
  if (api != Api::cpu) {
    pressure = copy_of(first.x);
    result.gate = pass_gate(*backend, problem.program(), c.target);
  }
  require_finite("after the solve", "pressure", first.x, op.grid);
  require_first_result("the checked passes disagree with the whole program");
  judge_solve(settings.solver, progress, std::move(first), result);

  progress_.show("timing");
  const TimingPlan plan = timing_plan_for(devices_, api);
  result.timing = time_batches(repeating(*backend, [&] { problem.solve(); }), plan);
  require_first_result("the timed solves disagree with the first");
  if (!options.dump.empty()) dump_solve(options.dump, problem.result());
  result.stages =
      stages_of(*backend, problem.program(), api == Api::cpu, options.stages ? std::optional(plan) : std::nullopt);
  return result;
}

Measurement Bench::sample_solve(const Case& c) {
  progress_.show("timing");
  const Operator op = operator_of(c);
  const auto backend = devices_.make_backend(c.target);
  PressureProblem problem(*backend, op, c.scenario.solver, c.scenario.precision);
  if (!holds_rhs(c)) prepare_rhs(c, op);
  problem.set_rhs(rhs_.values);
  const Timing timing =
      time_batches(repeating(*backend, [&] { problem.solve(); }), timing_plan_for(devices_, c.target.api));
  if (problem.progress().diverged_solves > 0) throw CheckFailed("a pressure solve diverged");
  return {.timing = timing};
}

}  // namespace plumebench::harness
