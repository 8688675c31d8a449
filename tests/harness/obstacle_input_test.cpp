// Obstacles, inflow profiles and the integrator, from the user's files and flags to cases.
#include <cmath>

#include "harness/cases/sweep.hpp"
#include "harness/files/npy.hpp"
#include "harness/scenario/geometry.hpp"
#include "harness/scenario/regrid.hpp"
#include "solvers/obstacles.hpp"
#include "tests/harness/workspace.hpp"

namespace plumebench::test {
namespace {

using namespace harness;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kChannel = "boundary = {left = {type = 'inflow', velocity = [1, 0]}, right = 'open'}\n";

class ObstacleInput : public Workspace {
 protected:
  static ScenarioFile load(const std::string& keys) {
    write("s.toml", kSmallScenario + keys);
    return load_scenario("s.toml");
  }

  /// On the small scenario's grid, with `value` at cell (5, 1).
  static void write_mask(const std::string& name, double value, double elsewhere = 0) {
    HostField field{{8, 4, 1}, std::vector(32, elsewhere)};
    field.values[13] = value;
    write_npy(name, field, 2);
  }
};

TEST_F(ObstacleInput, EveryKeyReachesTheScenario) {
  write_mask("m.npy", -0.5);
  const ScenarioFile file = load(R"(integrator = "Reflection"
    boundary = {left = {type = "inflow", velocity = [2, 0], profile = "parabolic"}, right = "open"}
    obstacle = [{shape = "sphere", center = [1, 0.5], radius = 0.2}, {shape = "box", center = [1, 0.25], size = [1, 0.5]},
                {shape = "box", min = [0.5, 0], max = [1.5, 0.5]}, {mask = "m.npy"}])");
  const Scenario& scenario = file.scenario;
  EXPECT_EQ(scenario.integrator, Integrator::reflection);
  EXPECT_EQ(scenario.sides[0].profile, Profile::parabolic);
  EXPECT_EQ(spelling(scenario.solver), "mgpcg:1e-4");
  ASSERT_EQ(scenario.obstacles.size(), 4);
  EXPECT_EQ(scenario.obstacles[0].radius, 0.2);
  for (const int box : {1, 2}) {
    EXPECT_THAT(scenario.obstacles[box].center, ElementsAre(1, 0.25, 0));
    EXPECT_THAT(scenario.obstacles[box].size, ElementsAre(1, 0.5, 0));
  }
  const Solids& mask = *scenario.obstacles[3].mask;
  EXPECT_TRUE(mask.holds({5, 1, 0}));
  EXPECT_EQ(std::ranges::count(mask.matter, Matter::solid), 1);
  EXPECT_THAT(file.inputs, ElementsAre("s.toml", "m.npy"));
  EXPECT_EQ(spelling(load("solver = 'sor:5'\nobstacle = [{mask = 'm.npy'}]").scenario.solver), "sor:5");
}

TEST_F(ObstacleInput, MistakesAreNamedWithFileLineAndKey) {
  write_mask("m.npy", 1);
  write_mask("nan.npy", std::nan(""));
  write_mask("full.npy", 1, 1);
  write_npy("turned.npy", {{4, 8, 1}, std::vector<double>(32)}, 2);
  std::string many_masks;
  for (int i = 0; i <= kMaxMasks; ++i) many_masks += "{mask = 'm.npy'}, ";
  std::string many;
  for (std::size_t i = 0; i <= kMaxObstacles; ++i) many += "{}, ";
  for (const auto& [tables, message] : std::vector<std::pair<std::string, std::string>>{
           {"{radius = 1}", "[0].shape: is missing"},
           {"{shape = 'spere'}", "[0].shape: unknown value 'spere'; did you mean 'sphere'?"},
           {"{shape = 'box', radius = 1}", "[0].radius: is not a key of a box"},
           {"{shape = 'sphere', mask = 'm.npy'}", "[0].mask: is not a key of a sphere"},
           {"{shape = 'box', min = [0, 0], size = [1, 1]}", "[0].size: a box has a center and a size, or"},
           {"{shape = 'box', min = [1, 1], max = [2, 0]}", "[0].max: is less than 'min' along y"},
           {"{shape = 'box', min = [2, 0], max = [3, 1]}", "[0]: lies wholly outside"},
           {"{shape = 'sphere', center = [-0.8, -0.8], radius = 1}", "[0]: lies wholly outside"},
           {"{mask = 'turned.npy'}", "[0].mask: 'turned.npy' has the shape (8, 4), and the grid needs (4, 8)"},
           {"{mask = 'nan.npy'}", "[0].mask: 'nan.npy' is NaN at cell (5, 1)"},
           {"{mask = 'full.npy'}", "[0].mask: 'full.npy' is solid everywhere"},
           {many_masks, "[16].mask: the limit is 16 masks"},
           {many, ": there are 4097, and the limit is 4096"}}) {
    const std::string keys = "obstacle = [" + tables + "]";
    EXPECT_THAT([&] { return load(keys); }, refuses_with("s.toml:5: obstacle" + message));
  }
  EXPECT_THAT([] { return load("[obstacle]"); }, refuses_with("each headed [[obstacle]]"));
  EXPECT_THAT([] { return load("boundary.top = {type = 'open', profile = 'parabolic'}"); },
              refuses_with("boundary.top.profile: only an inflow"));
  EXPECT_THAT([] { return load("boundary.left = {type = 'inflow', velocity = [1, 1], profile = 'parabolic'}"); },
              refuses_with("boundary.left.velocity: a parabolic inflow is normal to its side"));
}

TEST_F(ObstacleInput, OnlyANewSettingChangesAnId) {
  const auto id = [](const std::string& keys, Integrator integrator = Integrator::split) {
    load(keys);
    return id_of(step_cases({"s.toml"}, {.solvers = {{}}, .integrators = {integrator}}).at(0));
  };
  EXPECT_EQ(id_of(step_cases({"plume"}, {.backends = {Api::cpu}}).at(0)),
            "plume/64x64x64/cpu/plain/multigrid:1e-4/fp64/buffer/nearest/staggered/rk2/exact/061e65be9a1d");
  EXPECT_THAT(id("", Integrator::reflection), HasSubstr("/staggered/rk2+reflection/exact/"));
  const std::string inflow = "boundary.right = 'open'\nboundary.left = {type = 'inflow', velocity = [1, 0]";
  EXPECT_EQ(id(inflow + ", profile = 'uniform'}\nobstacle = []"), id(inflow + "}"));
  EXPECT_NE(id(inflow + ", profile = 'parabolic'}"), id(inflow + "}"));

  const auto with_mask = [&](double value) {
    write_mask("m.npy", value);
    return id("obstacle = [{mask = 'm.npy'}]");
  };
  EXPECT_EQ(with_mask(1), with_mask(255));
  EXPECT_NE(with_mask(1), with_mask(0));
}

TEST_F(ObstacleInput, AnotherGridScalesBoxesWithTheirAxesAndRadiiWithTheShortest) {
  const Scenario wide = load(R"(obstacle = [{shape = "sphere", center = [1, 0.5], radius = 0.25},
                                            {shape = "box", center = [1, 0.25], size = [1, 0.5]}])")
                            .scenario;
  const Scenario tall = on_grid(wide, {16, 64});  // 0.5 x 2
  EXPECT_THAT(tall.obstacles[0].center, ElementsAre(0.25, 1, 0));
  EXPECT_EQ(tall.obstacles[0].radius, 0.125);
  EXPECT_THAT(tall.obstacles[1].size, ElementsAre(0.25, 1, 0));
}

TEST_F(ObstacleInput, AGridOnWhichTheInflowIsTrappedIsRefused) {
  load(kChannel + R"(obstacle = [{shape = "box", min = [0.9, 0], max = [1.1, 0.45]},
                                 {shape = "box", min = [0.9, 0.55], max = [1.1, 1]}])");
  EXPECT_EQ(step_cases({"s.toml"}, {.grids = {{64}, {1000000}}}).size(), 2);  // the second is never rasterised
  EXPECT_THAT([] { return step_cases({"s.toml"}, {.grids = {{64}, {16}}}); },
              refuses_with("s: on 16x8 the obstacles leave the inflow at 'left' no way out: a net volume of 1 "));
  load("obstacle = [{shape = 'sphere', center = [1, 0.5], radius = 9}]");
  EXPECT_THAT([] { return step_cases({"s.toml"}, {}); }, refuses_with("on 8x4 the obstacles leave no fluid"));
}

TEST_F(ObstacleInput, AWallThinnerThanACellIsThickenedWithAWarning) {
  const Scenario scenario = load("obstacle = [{shape = 'box', center = [1, 0.25], size = [0.125, 0.5]}]").scenario;
  EXPECT_EQ(thickening_note(on_grid(scenario, {16})), "");
  EXPECT_THAT(plumebench("simulate s.toml --backend cpu --steps 0").err,
              HasSubstr("warning: s: on 8x4, obstacle[0] is thinner than a cell (0.125 against 0.25)"));
}

TEST_F(ObstacleInput, TheSphereProblemIsABallInTheMiddle) {
  const std::vector<Case> cases = solve_cases({Problem::box, Problem::sphere}, {}, {.grids = {{40, 20}}});
  EXPECT_EQ(spelling(cases.at(0).scenario.solver), "multigrid:1e-4");
  EXPECT_EQ(spelling(cases.at(1).scenario.solver), "mgpcg:1e-4");
  const auto solids = solids_of(cases.at(1).scenario);
  EXPECT_EQ(std::ranges::count(solids->matter, Matter::solid), 32);  // the centres within 3 of a cell's corner
  EXPECT_TRUE(solids->holds({17, 10, 0}) && solids->holds({22, 9, 0}));
}

TEST_F(ObstacleInput, ASolidArrayGivesTheGridAndHidesTheValuesInsideIt) {
  write_mask("m.npy", 1);
  const auto id = [](double inside, double elsewhere) {
    write_mask("b.npy", inside, elsewhere);
    return id_of(solve_cases({Problem::periodic}, {"b.npy", "m.npy"}, {}).at(0));
  };
  EXPECT_THAT(id(0, 1), testing::StartsWith("periodic/8x4/cpu/plain/mgpcg:1e-4/"));
  EXPECT_EQ(id(std::nan(""), 1), id(7, 1));
  EXPECT_NE(id(0, 1), id(0, 2));
  EXPECT_NE(solve_cases({}, {.solid = "m.npy"}, {}).at(0).hash, "noise");

  write_npy("turned.npy", {{4, 8, 1}, std::vector<double>(32)}, 2);
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"--solid turned.npy --rhs b.npy", "'turned.npy' has the shape (8, 4), and the grid needs (4, 8)"},
           {"--solid m.npy --grid 9x9", "'m.npy' is on 8x4, so leave --grid out"},
           {"--solid m.npy --problem sphere", "not with sphere"},
           {"--solid m.npy -o m.npy", "would be overwritten"},
           {"--solid b.npy", "'b.npy' is solid everywhere"}}) {
    write_mask("b.npy", 1, 1);
    const Result result = plumebench("solve --backend cpu " + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace plumebench::test
