// `run` and `solve`: which cases each makes.
#include <functional>

#include "harness/cases/suite.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/sweep_run.hpp"
#include "harness/scenario/geometry.hpp"
#include "harness/scenario/input.hpp"

namespace plumebench::harness {
namespace {

struct SolveRequest : SweepRequest {
  std::vector<Problem> problems;
};

template <class Value>
void default_to(std::vector<Value>& values, std::vector<Value> fallback) {
  if (values.empty()) values = std::move(fallback);
}

std::vector<Case> cases_of_suite(const SweepRequest& request, const Supervisor& machine) {
  if (!request.scenarios.empty() || varies_the_work(request.axes)) {
    throw InputError("--suite is a fixed set of cases: it takes no scenario, and no axis but --backend");
  }
  std::vector<Api> backends = request.axes.backends;
  default_to(backends, machine.gpus());
  default_to(backends, machine.present());
  return suite_cases(backends);
}

/// `run` with no work named is a first look, which should take under a minute.
bool is_first_look(const SweepRequest& request) {
  return !request.suite && request.scenarios.empty() && !varies_the_work(request.axes);
}

std::vector<Case> cases_of_run(const SweepRequest& request, const Supervisor& machine) {
  if (request.suite) return cases_of_suite(request, machine);
  Axes axes = request.axes;
  default_to(axes.backends, machine.present());
  if (!request.scenarios.empty()) return step_cases(request.scenarios, axes);

  const bool gpu = !machine.gpus().empty();
  default_to(axes.grids, gpu ? std::vector<GridChoice>{{64}, {128}} : std::vector<GridChoice>{{12}, {24}});
  default_to(axes.precisions, {Precision::fp16, Precision::fp32});
  const Scenario plume = step_cases({"plume"}, {.settings = axes.settings}).back().scenario;  // may have obstacles
  default_to(axes.solvers,
             {parse_solver("jacobi:20"), parse_solver("gauss-seidel:40"), converging_solver(plume, 1e-3)});
  std::vector<Case> cases = step_cases({"plume"}, axes);
  if (gpu && is_first_look(request) && request.axes.backends.empty()) {
    // Timing the reference on the larger grid would take as long as all of the card's cases there.
    const Int3 smaller = cases.front().scenario.cells;
    std::erase_if(cases, [&](const Case& c) { return c.target.api == Api::cpu && c.scenario.cells != smaller; });
  }
  return cases;
}

std::vector<Case> cases_of_solve(const SolveRequest& request, const Supervisor& machine) {
  Axes axes = request.axes;
  default_to(axes.backends, machine.present());
  if (request.arrays.rhs.empty() && request.arrays.solid.empty()) {
    default_to(axes.grids, {GridChoice(3, machine.gpus().empty() ? 64 : 128)});
  }
  return solve_cases(request.problems, request.arrays, axes);
}

}  // namespace

void add_benchmark_commands(Command program) {
  Command run = program.add_command("run", "Check and time a fluid step for every combination of the axes");
  auto& steps = run.make<SweepRequest>();
  add_scenarios(run, steps);
  add_sweep_options(run, steps);
  run.flag("--suite", steps.suite, "Run the fixed set of cases for comparing hardware");
  run.flag("--no-studies", steps.no_studies, "Leave out the drift and grid errors, which take runs of their own");
  add_step_axes(run, steps.axes);
  run.on_run([&steps] {
    if (is_first_look(steps)) steps.sampling.time_limit_s = steps.sampling.time_limit_s.value_or(0);
    return run_sweep(steps, std::bind_front(cases_of_run, steps));
  });

  Command solve = program.add_command("solve", "Check and time the pressure solve alone");
  auto& solves = solve.make<SolveRequest>();
  add_sweep_options(solve, solves);
  add_named_axis(solve, "--problem", solves.problems, "box");
  solve.option("--rhs", solves.arrays.rhs, "The right-hand side (default: uniform noise)").takes("FILE.npy");
  solve.option("--solid", solves.arrays.solid, "Obstacles: the cells that are true, or not zero").takes("FILE.npy");
  add_solve_axes(solve, solves.axes);
  solve.on_run([&solves] { return run_sweep(solves, std::bind_front(cases_of_solve, solves)); });
}

}  // namespace plumebench::harness
