// One pressure solve: checked, then timed.
#include "harness/files/dump.hpp"
#include "harness/measure/bench.hpp"
#include "harness/measure/ceilings.hpp"
#include "harness/measure/health.hpp"
#include "harness/measure/stages.hpp"
#include "harness/measure/stopwatch.hpp"
#include "harness/scenario/hash.hpp"
#include "reference/residual.hpp"

namespace plumebench::harness {
namespace {

/// Uniform in [-1, 1), and the same with any number of threads.
std::vector<double> noise(std::size_t count) {
  std::vector<double> values(count);
#pragma omp parallel for
  for (std::size_t index = 0; index < count; ++index)
    values[index] = static_cast<double>(mix(index) >> 11) * 0x1p-52 - 1;
  return values;
}

Operator operator_of(const Case& c) {
  Operator op{.grid = {c.scenario.dimensions, c.scenario.cells}};
  std::fill_n(op.grid.periodic.begin(), c.scenario.dimensions, c.problem == Problem::periodic);
  return op;
}

}  // namespace

bool Bench::holds_rhs(const Case& c) const { return rhs_.given == c.rhs.get() && rhs_.cells == c.scenario.cells; }

void Bench::prepare_rhs(const Case& c, const Operator& op) {
  if (c.rhs) require_finite("before the solve", "rhs", c.rhs->values, op.grid);
  rhs_ = {c.rhs.get(), op.grid.cells, c.rhs ? c.rhs->values : noise(cell_count(op.grid.cells))};
  const double mean = reference::make_compatible(op, rhs_.values);
  // Rounding leaves a little of a large mean, and that may be all there is.
  if (c.rhs) rhs_.mean_removed = mean + reference::make_compatible(op, rhs_.values);
}

Measurement Bench::measure_solve(const Case& c, const BenchOptions& options) {
  const Scenario& settings = c.scenario;
  const Api api = c.target.api;
  const Operator op = operator_of(c);

  const auto backend = devices_.make_backend(c.target);
  const bool rhs_held = holds_rhs(c);
  if (!rhs_held) rhs_ = {};
  // The right-hand side, a first result, and the gate's copies of one pass.
  require_host_room(devices_, c, rhs_held ? 7 : 8, 5);
  progress_.show("setting up");
  const Stopwatch setup;
  PressureProblem problem(*backend, op, settings.solver, settings.precision);
  Measurement result{.setup_ms = setup.ms(), .memory_bytes = memory_of(problem.fields(), api)};
  if (!rhs_held) prepare_rhs(c, op);
  result.rhs_mean_removed = rhs_.mean_removed;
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
    pressure = first.x;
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
