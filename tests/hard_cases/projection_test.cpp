// Inputs on which pressure solvers are known to go wrong. Cell size and dt are 1.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "reference/residual.hpp"
#include "solvers/memory.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/running.hpp"

namespace plumebench::test {
namespace {

using std::numbers::pi;

/// A product of `cos(pi (i + 0.5) / n)` in a closed box, which is an eigenvector.
struct CosineProblem {
  Operator op;
  std::vector<double> rhs;
  std::vector<double> pressure;
  double conditioning = 1;  // its eigenvalue over the one nearest to zero

  /// Over all axes, or only the longest.
  CosineProblem(const Int3& cells, bool all_axes) : op(pressure_operator(cells)) {
    const auto eigenvalue_of = [](int count) { return 2 * std::cos(pi / count) - 2; };
    const int longest = std::ranges::max(cells);
    std::vector<int> axes;
    for (int axis = 0; axis < op.grid.dimensions; ++axis) {
      if (all_axes || (cells[axis] == longest && axes.empty())) axes.push_back(axis);
    }
    double eigenvalue = 0;
    for (const int axis : axes) eigenvalue += eigenvalue_of(cells[axis]);
    conditioning = eigenvalue / eigenvalue_of(longest);
    pressure = rhs = tabulate(op.grid.cells, [&](const Int3& cell) {
      double product = 1;
      for (const int axis : axes) product *= std::cos(pi * (cell[axis] + 0.5) / cells[axis]);
      return product;
    });
    for (double& value : pressure) value /= eigenvalue;
  }

  /// The residual of the exact pressure, once rounded to fp32.
  [[nodiscard]] double floor() const {
    const Field stored{.extent = op.grid.cells};
    return reference::true_residual({op, rhs, from_buffer(stored, to_buffer(stored, pressure))});
  }

  [[nodiscard]] double tolerance() const { return std::max(1e-4, 10 * floor()); }

  /// Relative, in the 2-norm, and up to a constant.
  [[nodiscard]] double error(const std::vector<double>& x) const {
    std::vector<double> difference = without_mean(x);
    for (std::size_t i = 0; i < x.size(); ++i) difference[i] -= pressure[i];
    return norm(difference) / norm(pressure);
  }
};

class HardProjection : public BackendTest {
 protected:
  /// Expects the closed form, and gives the cycles taken.
  static int cycles_for(const CosineProblem& problem, const SolverChoice& choice) {
    SCOPED_TRACE(describe(problem.op, choice, Precision::fp32));
    const Solved got = solve(make_backend(), problem.op, choice, problem.rhs);
    EXPECT_EQ(got.progress.outcome, Outcome::converged);
    EXPECT_LE(got.residual, choice.tolerance);
    EXPECT_LE(problem.error(got.x), choice.tolerance * problem.conditioning);
    return got.progress.iterations;
  }
};

INSTANTIATE_TEST_SUITE_P(, HardProjection, testing::ValuesIn(kAllVariants), testing::PrintToStringParamName());

std::vector<double> dipole(const Int3& extent) {
  std::vector<double> rhs(cell_count(extent));
  const std::size_t middle = flat_index(extent, {extent[0] / 2, extent[1] / 2, extent[2] / 2});
  rhs[middle - 1] = 1;
  rhs[middle] = -1;
  return rhs;
}

TEST_P(HardProjection, AwkwardSizesCostAtMostTwoMoreCycles) {
  for (const Int3& cells : {Int3{97, 61, 0}, Int3{100, 100, 0}, Int3{33, 17, 9}, Int3{3, 3, 0}}) {
    Int3 rounded_up = cells;
    for (int& count : rounded_up) count = count > 0 ? static_cast<int>(std::bit_ceil<unsigned>(count)) : 0;
    const CosineProblem awkward(cells, true);
    const CosineProblem easy(rounded_up, true);
    const SolverChoice usual = until(Method::multigrid, std::max(awkward.tolerance(), easy.tolerance()));
    for (const SolverChoice& choice : {usual, deep(usual)}) {
      EXPECT_LE(cycles_for(awkward, choice), cycles_for(easy, choice) + 2);
    }
  }
}

TEST_P(HardProjection, LongThinGridsConvergeLikeSquares) {
  for (const auto& [thin, square] : {std::pair<Int3, Int3>{{1024, 8, 0}, {96, 96, 0}}, {{8, 8, 512}, {32, 32, 32}}}) {
    const CosineProblem problem(thin, false);
    const SolverChoice choice = until(Method::multigrid, problem.tolerance());
    EXPECT_LE(cycles_for(problem, choice), cycles_for(CosineProblem(square, false), choice) + 1);
    // The pressure of 1e5 is beyond the largest half.
    const Solved halves = solve(make_storing_backend(), problem.op, choice, problem.rhs, Precision::fp16);
    EXPECT_EQ(halves.progress.outcome, Outcome::stalled);
    EXPECT_LT(problem.error(halves.x), 10 * 0x1p-10);  // cycles feed the rounding of each store back in
  }
}

TEST_P(HardProjection, IterationsDoNotDependOnTheVelocitysScale) {
  for (const SolverChoice& choice : {until(Method::multigrid, 1e-4), until(Method::sor, 1e-3)}) {
    const auto iterations = [&](int exponent) {
      Scenario scenario = still_box({31, 20, 0}, "oooo");
      scenario.solver = choice;
      set_initial(scenario, "u",
                  [&](const Vec3& p) { return std::ldexp(std::sin(0.4 * p[0] + 0.1 * p[1]), exponent); });
      const auto backend = make_backend();
      Simulation simulation(*backend, scenario);
      project_initial_velocity(*backend, simulation);
      EXPECT_EQ(simulation.pressure_progress().outcome, Outcome::converged);
      return simulation.pressure_progress().iterations;
    };
    const int unscaled = iterations(0);
    EXPECT_GT(unscaled, 1);
    EXPECT_EQ(iterations(-10), unscaled);
    EXPECT_EQ(iterations(10), unscaled);
  }
}

TEST_P(HardProjection, NothingGrowsInCyclesAfterConvergence) {
  const int side = on_quick_run() ? 16 : 32;
  const Operator op = pressure_operator({side, side, side});
  const Solved early = solve(make_backend(), op, fixed(Method::multigrid, 10), dipole(op.grid.cells));
  const Solved late = solve(make_backend(), op, fixed(Method::multigrid, 200), dipole(op.grid.cells));
  EXPECT_LT(late.residual, 1e-6);
  EXPECT_LT(largest_difference(late.x, early.x), 1e-5 * largest(early.x));
}

TEST_P(HardProjection, NothingGrowsOverThousandsOfWarmSteps) {
  // Only the fast back ends have time for the full case.
  const bool full = on_card() && on_tuned_kernels();
  const int side = full ? 32 : 8;
  const int steps = full || on_cpu() ? 5000 : 500;
  Scenario scenario = still_box({side, side, side});
  scenario.fluid.velocity_decay = 0.5;
  scenario.emitters = {
      {.center = {0.4 * side, 0.3 * side, 0.5 * side}, .radius = 1, .drive = Drive::add, .velocity = {0.1, 0, 0}}};
  const auto backend = make_backend();
  Simulation simulation(*backend, scenario);
  while (simulation.step_index() < 100) simulation.step();
  const FlowState steady = simulation.state();
  while (simulation.step_index() < steps) simulation.step();

  const FlowState last = simulation.state();
  for (const char* name : {"pressure", "u"}) {
    EXPECT_LT(largest_difference(last.at(name).values, steady.at(name).values), 1e-3 * largest(steady.at(name).values))
        << name;
  }
  EXPECT_EQ(simulation.pressure_progress().stalled_solves, 0);
}

TEST_P(HardProjection, StillSceneIsExactlyZeroAndConverged) {
  for (const Precision precision : kFormats) {
    Scenario scenario = still_box({20, 14, 0});
    scenario.precision = precision;
    scenario.fluid = {.viscosity = 0.1, .thermal_lift = 1, .confinement = 1};
    scenario.emitters = {{.center = {9, 5, 0}, .radius = 3, .density = 1, .temperature = 1, .start = 10}};
    const auto backend = make_backend();
    Simulation simulation(*backend, scenario);
    while (simulation.step_index() < 10) simulation.step();
    for (const auto& [name, field] : simulation.state()) EXPECT_EQ(largest(field.values), 0) << name;
    EXPECT_EQ(simulation.pressure_progress().outcome, Outcome::converged);
    EXPECT_EQ(simulation.pressure_progress().history[0], 0);
    EXPECT_EQ(reference::true_residual(simulation.pressure_result()), 0);
    simulation.step();
    EXPECT_GT(largest(simulation.state().at("v").values), 0);
  }
}

TEST_P(HardProjection, ToleranceUnderTheFloorStallsEarly) {
  const CosineProblem problem({256, 256, 0}, true);
  const Solved got = solve(make_storing_backend(), problem.op, until(Method::multigrid, 1e-8), problem.rhs);
  EXPECT_EQ(got.progress.outcome, Outcome::stalled);
  EXPECT_LE(got.progress.iterations, 10);
  EXPECT_GT(got.residual, 1e-8);
  EXPECT_LT(got.residual, 3 * problem.floor());
}

TEST_P(HardProjection, JacobiDampsTheCheckerboardBetweenWalls) {
  const Operator op = pressure_operator({16, 16, 0});
  EXPECT_LT(solve(make_backend(), op, fixed(Method::jacobi, 1000), dipole(op.grid.cells)).residual, 1e-5);
}

TEST_P(HardProjection, SorConvergesOnOddPeriodicAndOpenGrids) {
  for (const char* sides : {"pppp", "oooo"}) {
    const Operator op = pressure_operator({97, 97, 0}, sides);
    const Solved got = solve(make_backend(), op, until(Method::sor, 1e-4), noise_rhs(op));
    EXPECT_EQ(got.progress.outcome, Outcome::converged) << sides;
    EXPECT_LE(got.residual, 1e-4) << sides;
  }
}

TEST_P(HardProjection, JacobiStallsOnAPeriodicCheckerboard) {
  const Operator op = pressure_operator({16, 16, 0}, "pppp");
  const Solved got = solve(make_backend(), op, until(Method::jacobi, 1e-4), dipole(op.grid.cells));
  EXPECT_EQ(got.progress.outcome, Outcome::stalled);
  EXPECT_LT(got.progress.iterations, 1000);
  EXPECT_NEAR(got.residual, std::sqrt(2.0) / 16, 2e-3);  // the checkerboard's part of the dipole
}

TEST_P(HardProjection, RedBlackSweepGivesTheSameBitsEveryTime) {
  for (const Operator& op :
       {pressure_operator({8, 8, 0}), pressure_operator({9, 8, 0}), pressure_operator({9, 9, 0}, "pppp")}) {
    for (const Precision precision : kFormats) {
      const SolverChoice sweep = fixed(Method::gauss_seidel, 1);
      expect_solve_passes_gate(op, sweep, precision);
      const auto backend = make_backend();
      PressureProblem problem(*backend, op, sweep, precision);
      const std::vector<double> first = solve(problem, noise_rhs(op)).x;
      for (int repeat = 1; repeat < 20; ++repeat) EXPECT_EQ(solve(problem, noise_rhs(op)).x, first);
    }
  }
}

TEST_P(HardProjection, CollocatedLayoutKeepsHalfOfAFourCellWave) {
  for (const Layout layout : {Layout::staggered, Layout::collocated}) {
    Scenario scenario = still_box({16, 4, 0}, "pppp");
    scenario.layout = layout;
    scenario.solver = until(Method::multigrid, 1e-6);
    set_initial(scenario, "u", [](const Vec3& p) { return std::sin(pi * std::floor(p[0]) / 2); });
    const auto backend = make_backend();
    Simulation simulation(*backend, scenario);
    project_initial_velocity(*backend, simulation);
    std::vector<double> expected = scenario.initial.at("u").values;
    for (double& value : expected) value *= layout == Layout::staggered ? 0 : 0.5;
    EXPECT_LT(largest_difference(simulation.state().at("u").values, expected), 1e-5);
  }
}

}  // namespace
}  // namespace plumebench::test
