// Geometries on which solvers stall and smoke leaks. Cell size and dt are 1.
#include "solvers/obstacles.hpp"

#include <cmath>

#include "harness/check/rounding.hpp"
#include "reference/backend.hpp"
#include "reference/residual.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/geometries.hpp"
#include "tests/support/running.hpp"

namespace plumebench::test {
namespace {

PLUMEBENCH_TEST_ON(kAllVariants, HardObstacles);

constexpr SolverChoice kConverged = until(Method::mgpcg, 1e-4);

/// The residual that storing the exact solution leaves.
double floor_of(const Operator& op, Precision precision) {
  std::vector<double> x = solve(reference::make_backend(), op, until(Method::mgpcg, 1e-10), noise_rhs(op)).x;
  for (double& value : x) value = harness::round_to(solver_format(precision), value);
  return reference::true_residual({op, noise_rhs(op), x});
}

double largest_where(const HostField& field, const IsSolid& wanted) {
  return largest(tabulate(field.extent, [&](const Int3& cell) { return wanted(cell) ? at(field, cell) : 0; }));
}

TEST_P(HardObstacles, ConjugateGradientsConvergeOnAnyGeometry) {
  const std::vector<std::tuple<const char*, Int3, IsSolid>> geometries = {
      {"thin walls",
       {96, 64, 0},
       [](const Int3& c) { return c[0] % 19 == 18 && c[1] != (c[0] / 19 % 2 == 0 ? 0 : 63); }},
      {"diagonal walls", {96, 64, 0}, [](const Int3& c) { return (c[0] + c[1]) % 20 == 0 && c[1] % 23 != 5; }},
      {"narrow channels", {96, 64, 0}, [](const Int3& c) { return c[0] > 20 && c[0] < 70 && c[1] % 9 != 4; }},
      {"slivers", {96, 64, 0}, [](const Int3& c) { return c[0] % 2 == 1 && c[1] > 0; }},
      {"sealed pockets", {96, 64, 0}, [](const Int3& c) { return c[0] % 7 == 3 || c[1] % 11 == 5; }},
      {"porous, barely connected", {96, 64, 0}, porous(0.4, 1)},
      {"porous block", {26, 23, 21}, porous(0.65, 2)},
      {"one hole in a wall", {26, 23, 21}, [](const Int3& c) { return c[0] == 12 && (c[1] != 5 || c[2] != 7); }}};
  for (const auto& [name, cells, is_solid] : geometries) {
    for (const char* sides : {"wwww", "wwwo"}) {
      if (!takes_next_size()) continue;
      const Operator op = with_solids(pressure_operator(cells, sides), is_solid);
      const Solved solved = solve(make_backend(), op, until(Method::mgpcg, 1e-3), noise_rhs(op));
      EXPECT_EQ(solved.progress.outcome, Outcome::converged) << name << ", " << sides;
      EXPECT_LE(solved.residual, 1e-3) << name << ", " << sides;
      EXPECT_LE(solved.progress.iterations, 30) << name << ", " << sides;
    }
  }
}

TEST_P(HardObstacles, SeededRandomMasksConverge) {
  for (unsigned seed = 1; seed <= 40; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](int count) { return static_cast<int>(random() % count); };
    const Int3 cells =
        seed % 2 == 0 ? Int3{1 + below(70), 1 + below(70), 0} : Int3{1 + below(24), 1 + below(16), 1 + below(16)};
    std::string sides;
    for (int axis = 0; axis < 3; ++axis)
      sides += std::array{"ww", "ow", "wo", "oo", "pp"}[below(on_every_combination() ? 5 : 4)];
    const Operator op = with_solids(pressure_operator(cells, sides), porous(0.1 * below(10), seed));
    if (!takes_next_size()) continue;
    const Solved solved = solve(make_backend(), op, until(Method::mgpcg, 1e-3), noise_rhs(op, seed));
    EXPECT_LE(solved.residual, 1e-3) << "seed " << seed;
    EXPECT_LE(solved.progress.iterations, 30) << "seed " << seed;
  }
}

TEST_P(HardObstacles, EverySolverFindsTheSamePressure) {
  const Operator op = with_solids(pressure_operator({14, 11, 0}, "wwwo"), ball({14, 11, 1}, 3));
  const Solved exact = solve(reference::make_backend(), op, until(Method::mgpcg, 1e-12), noise_rhs(op));
  ASSERT_LT(exact.residual, 1e-12);
  for (const Method method : {Method::jacobi, Method::gauss_seidel, Method::sor, Method::multigrid, Method::mgpcg}) {
    const Solved solved = solve(make_backend(), op, until(method, 1e-4), noise_rhs(op));
    EXPECT_LE(solved.residual, 1e-4) << static_cast<int>(method);
    EXPECT_LT(largest_difference(solved.x, exact.x), 1e-2 * largest(exact.x)) << static_cast<int>(method);
  }
}

TEST_P(HardObstacles, RelaxationWithAnEmptyMaskIsTheUsualOne) {
  for (const Operator& op : {pressure_operator({15, 9, 0}, "owwo"), pressure_operator({9, 7, 5}, "pppppp")}) {
    for (const Method method : {Method::jacobi, Method::gauss_seidel, Method::sor}) {
      const Solved masked = solve(make_backend(), with_solids(op, porous(0, 1)), fixed(method, 5), noise_rhs(op));
      const Solved usual = solve(reference::make_backend(), op, fixed(method, 5), noise_rhs(op));
      EXPECT_LT(largest_difference(masked.x, usual.x), 1e-5 * largest(usual.x)) << static_cast<int>(method);
    }
  }
}

TEST_P(HardObstacles, EachSealedRegionIsMadeCompatibleOnItsOwn) {
  const auto ring = [](const Int3& c, int x, int y, int radius) {
    return std::max(std::abs(c[0] - x), std::abs(c[1] - y)) == radius;
  };
  const Operator op = with_solids(pressure_operator({32, 24, 0}, "wwwo"),
                                  [&](const Int3& c) { return ring(c, 10, 10, 5) || ring(c, 24, 6, 1); });
  std::vector<double> rhs =
      tabulate(op.grid.cells, [](const Int3& c) { return c[0] == 24 ? 3.0 : c[0] + 1e-2 * c[1] * c[1] - 11; });
  EXPECT_EQ(reference::make_compatible(op, rhs), 3);  // the ringed cell's
  const Solved solved = solve(make_backend(), op, kConverged, rhs);
  EXPECT_EQ(solved.progress.outcome, Outcome::converged);
  EXPECT_LE(solved.residual, 1e-4);
  EXPECT_EQ(solved.x[flat_index(op.grid.cells, {24, 6, 0})], 0);
}

TEST_P(HardObstacles, NothingGrowsInIterationsAfterConvergence) {
  for (const Precision precision : kFormats) {
    for (const IsSolid& is_solid : {ball({40, 32, 1}, 5), porous(0.45, 3)}) {
      if (!takes_next_case()) continue;
      const Operator op = with_solids(pressure_operator({40, 32, 0}), is_solid);
      const Solved early = solve(make_storing_backend(), op, fixed(Method::mgpcg, 30), noise_rhs(op), precision);
      const Solved late = solve(make_storing_backend(), op, fixed(Method::mgpcg, 200), noise_rhs(op), precision);
      EXPECT_LT(late.residual, 4 * floor_of(op, precision));
      EXPECT_LT(largest(late.x), 1.1 * largest(early.x));
    }
  }
}

TEST_P(HardObstacles, ToleranceUnderTheFloorStallsEarly) {
  const Operator op = with_solids(pressure_operator({96, 64, 0}), ball({96, 64, 1}, 9));
  for (const Precision precision : kFormats) {
    const Solved solved = solve(make_storing_backend(), op, until(Method::mgpcg, 1e-9), noise_rhs(op), precision);
    EXPECT_EQ(solved.progress.outcome, Outcome::stalled);
    EXPECT_LE(solved.progress.iterations, 12);
    EXPECT_LT(solved.residual, 4 * floor_of(op, precision));
  }
}

TEST_P(HardObstacles, NothingCrossesAWallOneCellThick) {
  struct Trial {
    Int3 cells;
    Layout layout;
    Advection advection;
    Integrator integrator;
  };
  for (const auto& [cells, layout, advection, integrator] :
       std::vector<Trial>{{{24, 20, 0}, Layout::staggered, Advection::maccormack, Integrator::reflection},
                          {{24, 20, 0}, Layout::collocated, Advection::euler, Integrator::split},
                          {{24, 10, 7}, Layout::staggered, Advection::rk2, Integrator::split}}) {
    for (const int slope : {0, 1}) {
      for (const double speed : {3.0, 40.0}) {
        const auto past_wall = [&](const Int3& c) { return c[0] + slope * (c[1] - c[2]) - 12; };
        Scenario scenario = still_box(cells);
        scenario.layout = layout;
        scenario.advection = advection;
        scenario.integrator = integrator;
        scenario.solver = kConverged;
        scenario.fluid = {.density_diffusion = 2, .density_weight = 0.1, .confinement = 0.1};
        add_mask(scenario, [&](const Int3& c) { return past_wall(c) == 0; });
        scenario.initial["u"] = {{1, 1, 1}, {speed}};
        scenario.initial["density"] = {
            scenario.cells, tabulate(scenario.cells, [&](const Int3& c) { return past_wall(c) < 0 ? 1 : 0; })};
        const HostField density = state_after(make_backend(), scenario, 4).at("density");
        EXPECT_EQ(largest_where(density, [&](const Int3& c) { return past_wall(c) >= 0; }), 0) << describe(scenario);
        // Nor does a wall dilute the smoke beside it.
        EXPECT_LT(largest_difference(density.values, scenario.initial["density"].values), 1e-5) << describe(scenario);
      }
    }
  }
}

TEST_P(HardObstacles, FluidBehindAWallStaysStill) {
  Scenario scenario = still_box({24, 20, 0});
  scenario.solver = kConverged;
  scenario.fluid = {.viscosity = 0.3, .thermal_lift = 0.5, .confinement = 0.3};
  scenario.obstacles = {{.shape = Shape::box, .center = {12, 9.4, 0}, .size = {24, 0.01, 0}}};  // thinner than a cell
  scenario.emitters = {{.center = {9, 4, 0}, .radius = 3, .density = 1, .temperature = 1}};
  const FlowState state = state_after(make_backend(), scenario, 12);
  EXPECT_GT(largest(state.at("v").values), 1);
  for (const auto& [name, field] : state)
    EXPECT_EQ(largest_where(field, [](const Int3& c) { return c[1] >= 9; }), 0) << name;
}

TEST_P(HardObstacles, FlowPastObstaclesHasNoDivergence) {
  Scenario scenario = still_box({40, 18, 0}, "ionn");
  scenario.sides[0].velocity = {0.8, 0, 0};
  scenario.sides[0].profile = Profile::parabolic;
  scenario.solver = kConverged;
  add_clutter(scenario);
  const FlowState state = state_after(make_backend(), scenario, 5);
  EXPECT_LT(largest(staggered_divergence(scenario, state)), 1e-3);
  for (int y = 0; y < 18; ++y) {
    const auto integral = [](double s) { return 3 * s * s - 2 * s * s * s; };
    EXPECT_NEAR(at(state.at("u"), {0, y, 0}), 0.8 * 18 * (integral((y + 1) / 18.0) - integral(y / 18.0)), 1e-6);
  }
}

// Obstacles along the floor and the ceiling of a taller box must act as the no-slip, insulated sides of the box itself.
TEST_P(HardObstacles, SlabsActAsNoSlipWalls) {
  for (const Layout layout : {Layout::staggered, Layout::collocated}) {
    const auto shear_flow = [&](int slab) {
      Scenario scenario = still_box({8, 12 + 2 * slab, 0}, "ppnn");
      scenario.layout = layout;
      scenario.solver = scenario.diffusion_solver = until(Method::mgpcg, 1e-5);
      scenario.fluid = {.viscosity = 0.7, .density_diffusion = 0.4};
      for (const char* name : {"u", "density"})
        set_initial(scenario, name, [&](const Vec3& p) { return std::cos(p[1] - slab); });
      if (slab > 0) add_mask(scenario, [&](const Int3& c) { return c[1] < slab || c[1] >= 12 + slab; });
      return state_after(make_backend(), scenario, 3);
    };
    const FlowState between_slabs = shear_flow(3);
    for (const auto& [name, field] : shear_flow(0)) {
      const HostField& taller = between_slabs.at(name);
      const auto inner = tabulate(field.extent, [&](const Int3& c) { return at(taller, {c[0], c[1] + 3, 0}); });
      EXPECT_LT(largest_difference(inner, field.values), 1e-4) << name;
    }
    if (!on_every_combination()) break;
  }
}

TEST_P(HardObstacles, HardwareSamplingAndTrappedInflowAreRefused) {
  Scenario scenario = still_box({16, 8, 0}, "ioww");
  scenario.sides[0].velocity = {1, 0, 0};
  scenario.obstacles = {{.shape = Shape::box, .center = {8.2, 4, 0}, .size = {0.1, 8, 0}}};
  EXPECT_EQ(trapped_inflow(scenario, *solids_of(scenario)).value_or(TrappedInflow{}).rate, 8);
  EXPECT_THROW(StepPlan(*make_backend(), scenario), Unsupported);
  scenario.obstacles[0].size[1] = 4;
  EXPECT_NO_THROW(StepPlan(*make_backend(), scenario));
  scenario.sampling = Sampling::hardware;
  EXPECT_THROW(StepPlan(*make_backend(), scenario), Unsupported);
}

}  // namespace
}  // namespace plumebench::test
