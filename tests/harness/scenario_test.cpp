#include "harness/files/npy.hpp"
#include "harness/scenario/regrid.hpp"
#include "harness/scenario/scenario_file.hpp"
#include "tests/harness/workspace.hpp"

namespace plumebench::test {
namespace {

using harness::load_scenario;
using testing::ElementsAre;

class ScenarioFiles : public Workspace {
 protected:
  static harness::ScenarioFile load(const std::string& text, const harness::Overrides& overrides = {}) {
    write("s.toml", text);
    return load_scenario("s.toml", overrides);
  }
};

TEST_F(ScenarioFiles, EveryKeyReachesTheScenario) {
  const Scenario scenario = load(kSmallScenario + R"(
    layout = "collocated"
    solver = "sor:7"
    diffusion_solver = "jacobi:1e-2"
    start = "cold"
    [fluid]
    viscosity = 0.5
    [boundary]
    left = { type = "inflow", velocity = [2, 0], temperature = 3 }
    right = "open"
    top = { type = "no-slip", velocity = [1, 0] }
    [[emitter]]
    path = [[0, 0.5, 0.25], [2, 1.5, 0.75]]
    repeat = true
    radius = 0.2
    color = [1, 0, 0.5]
    drive = "add"
    drag = 4
    start = 1
    stop = 2
    [[emitter]]
    center = [1, 0.5]
    radius = 0.1
    tangential = -1)")
                                .scenario;
  EXPECT_EQ(scenario.name, "s");
  EXPECT_THAT(scenario.cells, ElementsAre(8, 4, 1));
  EXPECT_EQ(scenario.cell_size, 0.25);
  EXPECT_EQ(scenario.layout, Layout::collocated);
  EXPECT_EQ(scenario.start, Start::cold);
  EXPECT_EQ(harness::spelling(scenario.solver), "sor:7");
  EXPECT_EQ(harness::spelling(scenario.diffusion_solver), "jacobi:1e-2");
  EXPECT_EQ(scenario.fluid.viscosity, 0.5);
  EXPECT_EQ(scenario.sides[0].temperature, 3);
  EXPECT_EQ(scenario.sides[1].kind, SideKind::open);
  EXPECT_EQ(scenario.sides[2].kind, SideKind::free_slip);
  EXPECT_THAT(scenario.sides[3].velocity, ElementsAre(1, 0, 0));
  const Emitter& pointer = scenario.emitters.at(0);
  EXPECT_THAT(pointer.path.at(1).position, ElementsAre(1.5, 0.75, 0));
  EXPECT_EQ(pointer.color, (Vec3{1, 0, 0.5}));
  EXPECT_EQ(std::tie(pointer.repeat, pointer.drive, pointer.drag, pointer.start, pointer.stop),
            std::tuple(true, Drive::add, 4.0, 1.0, 2.0));
  EXPECT_EQ(scenario.emitters.at(1).drive, Drive::set);
}

TEST_F(ScenarioFiles, HowAFileWasSavedDoesNotMatter) {
  const std::string clean = load(kSmallScenario + "[boundary]\ntop = \"no-slip\"\n").hash;
  EXPECT_EQ(load("\xEF\xBB\xBFsize = [2, 1]\r\ngrid = [8.0, 4]\r\ndt = 1e-1\r\nsteps = 4\r\n"
                 "boundary.top.type = ' No-Slip '")
                .hash,
            clean);
  EXPECT_NE(load(kSmallScenario).hash, clean);
}

TEST_F(ScenarioFiles, MistakesAreNamedWithFileLineAndKey) {
  harness::write_npy("cells.npy", {{8, 4, 1}, std::vector<double>(32)}, 2);
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"fluid.viscocity = 1", "fluid.viscocity: unknown key; did you mean 'viscosity'?"},
           {"fluid.viscosity = -1", "fluid.viscosity: must not be negative"},
           {"fluid.cooling = nan", "fluid.cooling: must be finite"},
           {"fluid.cooling = '1'", "fluid.cooling: must be a number"},
           {"fluid = 1", "fluid: must be a table"},
           {"layout = 'stagered'", "layout: unknown value 'stagered'; did you mean 'staggered'?"},
           {"solver = 'multigrid:1001'", "solver: 'multigrid:1001' needs a whole count from 1 to 1000"},
           {R"(name = "a\u001b")", "name: must have"},
           {"boundary.left = 'periodic'", "boundary.left: is periodic, so 'right' must be"},
           {"boundary.back = 'open'", "boundary.back: a 2D scenario"},
           {"boundary.left = {type = 'inflow', velocity = [1, 0]}", "boundary.left: the inflow has no way out"},
           {"boundary.left = 'inflow'", "boundary.left.velocity: is missing"},
           {"boundary.top = {type = 'no-slip', velocity = [0, 1]}", "boundary.top.velocity: a wall moves only along"},
           {"boundary.top = {velocity = [1, 0]}", "boundary.top.velocity: only a no-slip or inflow"},
           {"emitter = [{center = [1, 1, 1], radius = 1}]", "emitter[0].center: must have 2 numbers"},
           {"emitter = [{center = [4, 2], radius = 0.1}]", "emitter[0].center: lies outside"},
           {"emitter = [{center = [1, 1]}]", "emitter[0].radius: is missing"},
           {"emitter = [{path = [[1, 0, 0], [1, 1, 1]], radius = 1}]", "emitter[0].path[1]: times must increase"},
           {"emitter = [{center = [1, 1], radius = 1, start = 2, stop = 1}]", "emitter[0].stop: must be later"},
           {"initial.u = 'cells.npy'", "initial.u: 'cells.npy' has the shape (4, 8), and the grid needs (4, 9)"},
           {"initial.w = 1", "initial.w: a 2D scenario"},
           {"dt = ", ""}}) {
    const std::string text = kSmallScenario + line;
    EXPECT_THAT([&] { return load(text); }, refuses_with("s.toml:5: " + message));
  }
}

TEST_F(ScenarioFiles, OverridesAreValidatedToo) {
  const Scenario scenario = load_scenario("plume", {{"emitter[0].radius", "0.2"}, {"boundary.top", "open"}}).scenario;
  EXPECT_EQ(scenario.emitters.at(0).radius, 0.2);
  EXPECT_EQ(scenario.sides[3].kind, SideKind::open);

  for (const auto& [overrides, message] : std::vector<std::pair<harness::Overrides, std::string>>{
           {{{"dt", "-1"}}, "--set: dt: must be positive"},
           {{{"steps", "1.5"}}, "--set: steps: must be a whole number"},
           {{{"grid", "[64, 32, 64]"}}, "--set: grid: cells must be square"},
           {{{"grid[0]", "2000000"}}, "from 1 to 1048576"},
           {{{"fluids.decay", "1"}}, "did you mean 'fluid'?"},
           {{{"emitter[0].axis", "[0, 0, 0]"}}, "--set: emitter[0].axis: must not be zero"},
           {{{"emitter[1].radius", "1"}}, "--set: emitter[1].radius: the scenario has no such entry"}}) {
    const harness::Overrides& wrong = overrides;
    EXPECT_THAT([&] { return load_scenario("plume", wrong); }, refuses_with(message));
  }
}

TEST_F(ScenarioFiles, LimitsAreStated) {
  EXPECT_THAT([] { return load(kSmallScenario + std::string(harness::kMaxScenarioBytes, ' ')); },
              refuses_with("4 MiB"));
  std::string crowded = kSmallScenario;
  for (std::size_t i = 0; i <= harness::kMaxEmitters; ++i) crowded += "[[emitter]]\n";
  EXPECT_THAT([&] { return load(crowded); }, refuses_with("the limit is 1024"));
}

TEST(Regrid, KeepsTheLongestLengthAndThePhysicalTime) {
  const Scenario emitters = load_scenario("emitters").scenario;
  const Scenario finer = harness::on_grid(emitters, {256});
  EXPECT_THAT(finer.cells, ElementsAre(256, 128, 1));
  EXPECT_EQ(std::tie(finer.cell_size, finer.dt, finer.steps), std::tuple(1.0 / 128, 0.01, 400));
  EXPECT_EQ(finer.emitters[0].center, emitters.emitters[0].center);

  const Scenario tall = harness::on_grid(emitters, {16, 64});  // 0.5 x 2
  EXPECT_THAT(tall.emitters[0].center, ElementsAre(0.1, 0.4, 0));
  EXPECT_EQ(tall.emitters[0].radius, 0.05);
}

TEST(Regrid, InterpolatesBetweenFacesAndCentres) {
  const HostField faces{{3, 1, 1}, {0, 8, 16}};
  EXPECT_THAT(harness::resampled(faces, {2, 1, 1}, {4, 1, 1}, {5, 1, 1}).values, ElementsAre(0, 4, 8, 12, 16));
  EXPECT_THAT(harness::resampled(faces, {2, 1, 1}, {4, 1, 1}, {4, 1, 1}).values, ElementsAre(2, 6, 10, 14));
  EXPECT_THAT(harness::resampled({{1, 1, 2}, {4, 12}}, {1, 1, 2}, {1, 1, 4}, {1, 1, 4}).values,
              ElementsAre(4, 6, 10, 12));
}

}  // namespace
}  // namespace plumebench::test
