// Inputs on which advection, forces and narrow storage are known to go wrong. Cell size and dt are 1.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "tests/support/backends.hpp"
#include "tests/support/geometries.hpp"
#include "tests/support/running.hpp"

namespace plumebench::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// A periodic row in uniform flow, which needs no projection.
Scenario drifting_row(int cells, double speed, const std::function<double(const Vec3&)>& density) {
  Scenario scenario = still_box({cells, 2, 0}, "pppp");
  scenario.solver = fixed(Method::jacobi, 1);
  set_initial(scenario, "u", [&](const Vec3& /*position*/) { return speed; });
  set_initial(scenario, "density", density);
  return scenario;
}

FlowState mirrored(FlowState state, int axis) {
  for (auto& [name, field] : state) {
    const HostField original = field;
    const double sign = name == kComponents[axis] ? -1 : 1;
    field.values = tabulate(field.extent, [&](Int3 cell) {
      cell[axis] = original.extent[axis] - 1 - cell[axis];
      return sign * at(original, cell);
    });
  }
  return state;
}

Scenario mirrored(Scenario scenario, int axis) {
  const double length = scenario.cells[axis] * scenario.cell_size;
  scenario.initial = mirrored(scenario.initial, axis);
  std::swap(scenario.sides[low_side(axis)], scenario.sides[high_side(axis)]);
  for (Side& side : scenario.sides) side.velocity[axis] *= -1;
  for (Emitter& emitter : scenario.emitters) {
    emitter.center[axis] = length - emitter.center[axis];
    for (Waypoint& point : emitter.path) point.position[axis] = length - point.position[axis];
    emitter.velocity[axis] *= -1;
    emitter.axis[axis] *= scenario.dimensions == 3 ? -1 : 1;
    emitter.tangential *= -1;
  }
  for (Obstacle& obstacle : scenario.obstacles) {
    obstacle.mask = solids_where(scenario.cells, [&](Int3 cell) {
      cell[axis] = scenario.cells[axis] - 1 - cell[axis];
      return obstacle.mask->holds(cell);
    });
  }
  if (axis == 1) {
    scenario.fluid.thermal_lift *= -1;
    scenario.fluid.density_weight *= -1;
  }
  return scenario;
}

PLUMEBENCH_TEST_ON(kAllVariants, HardFlow);

TEST_P(HardFlow, SmokeCrossesAPeriodicSide) {
  for (const Layout layout : {Layout::staggered, Layout::collocated}) {
    for (const Sampling sampling : {Sampling::exact, Sampling::hardware}) {
      for (const double speed : {0.25, 1.0}) {
        Scenario scenario = drifting_row(16, speed, [](const Vec3& p) { return p[0] > 15 ? 1 : 0; });
        scenario.initial["u"] = {{1, 1, 1}, {speed}};
        scenario.layout = layout;
        scenario.sampling = sampling;
        const auto expected = [&](const Int3& cell) { return cell[0] == 15 ? 1 - speed : cell[0] == 0 ? speed : 0; };
        EXPECT_EQ(state_after(make_backend(), scenario, 1).at("density").values, tabulate(scenario.cells, expected))
            << describe(scenario);
      }
    }
  }
}

TEST_P(HardFlow, EmitterOnAPeriodicSideGivesAsMuchAsOneInTheMiddle) {
  const auto emitted_at = [](const Vec3& centre) {
    Scenario scenario = still_box({16, 12, 0}, "pppp");
    scenario.emitters = {{.center = centre, .radius = 3, .density = 1}};
    return sum(state_after(make_backend(), scenario, 1).at("density").values);
  };
  const double whole = emitted_at({8.25, 6, 0});
  EXPECT_NEAR(whole, 28.3, 0.5);
  for (const Vec3& centre : {Vec3{0.25, 6, 0}, Vec3{15.25, 12, 0}, Vec3{40.25, -1, 0}})
    EXPECT_NEAR(emitted_at(centre), whole, 1e-4);
}

TEST_P(HardFlow, MirroredSceneGivesMirroredResults) {
  std::vector<Scenario> scenes;
  for (const KernelSetup& setup : few_setups()) {
    if (setup.precision != Precision::fp32 || setup.sampling != Sampling::exact) continue;
    scenes.push_back(setup.box());
    if (!on_every_combination()) continue;
    Scenario& cluttered = scenes.emplace_back(setup.box());
    cluttered.advection = Advection::maccormack;
    cluttered.integrator = Integrator::reflection;
    add_clutter(cluttered);
  }
  for (Scenario& scenario : scenes) {
    if (!takes_next_case()) continue;
    scenario.solver = until(scenario.obstacles.empty() ? Method::multigrid : Method::mgpcg, on_cpu() ? 1e-10 : 1e-6);
    add_diffusion(scenario, scenario.solver);
    const FlowState original = state_after(make_backend(), scenario, 3);
    for (int axis = 0; axis < scenario.dimensions; ++axis) {
      const FlowState image = mirrored(state_after(make_backend(), mirrored(scenario, axis), 3), axis);
      // On the CPU what is left comes from the emitters' centres, which are rounded to fp32.
      const double tolerance = on_cpu() ? 1e-5 : 1e-4;
      for (const auto& [name, field] : original) {
        if (name == "pressure" && !scenario.obstacles.empty())
          continue;  // each sealed region has a constant of its own
        const auto comparable = [up_to_a_constant = name == "pressure"](const HostField& f) {
          return up_to_a_constant ? without_mean(f.values) : f.values;
        };
        EXPECT_LT(largest_difference(comparable(image.at(name)), comparable(field)), tolerance * largest(field.values))
            << name << " mirrored along axis " << axis << " of " << describe(scenario);
      }
    }
  }
}

TEST_P(HardFlow, ConfinementLeavesStillFluidStill) {
  for (const Int3& cells : {Int3{12, 9, 0}, Int3{6, 5, 4}}) {
    for (const Precision precision : kFormats) {
      Scenario scenario = still_box(cells);
      scenario.precision = precision;
      scenario.fluid.confinement = 30;
      scenario.initial["temperature"] = {{1, 1, 1}, {0}};
      for (const auto& [name, field] : state_after(make_backend(), scenario, 5)) {
        EXPECT_EQ(largest(field.values), 0) << name;
      }
    }
  }
}

// On the way, backtraces reach every length and then NaN, and none may leave its field.
TEST_P(HardFlow, RunThatBlowsUpDivergesAndFailsTheGate) {
  for (const KernelSetup& setup : few_setups()) {
    if (!takes_next_case() && !on_tuned_kernels()) continue;  // these index shared memory by the velocity
    Scenario scenario = setup.box();
    scenario.solver = until(Method::multigrid, 1e-2);
    scenario.fluid.confinement = 1e5;
    const auto backend = make_storing_backend();
    Simulation simulation(*backend, scenario);
    while (simulation.step_index() < 20) simulation.step();
    EXPECT_EQ(simulation.pressure_progress().outcome, Outcome::diverged) << describe(scenario);
    EXPECT_THAT(harness::check_program(*backend, simulation.take_step(), {}).failure, HasSubstr("input field"));
  }
}

TEST_P(HardFlow, OneValueThatIsNotFiniteIsNamedAndNotSwallowed) {
  for (const double bad : {std::nan(""), kInfinity}) {
    for (const Precision precision : kFormats) {
      for (const std::string name : {"density", "u"}) {
        Scenario scenario = still_box({9, 7, 0}, "oooo");
        scenario.precision = precision;
        scenario.fluid.density_weight = 1;
        set_initial(scenario, name, [](const Vec3& /*position*/) { return 0; });
        scenario.initial[name].values.back() = bad;
        SCOPED_TRACE(name + " of " + describe(scenario));

        const auto backend = make_backend();
        Simulation simulation(*backend, scenario);
        EXPECT_THAT(harness::check_program(*backend, simulation.take_step(), {}).failure,
                    AllOf(HasSubstr("'" + name + "'"), HasSubstr(name == "u" ? "cell (9, 6)" : "cell (8, 6)")));

        simulation.set_state(scenario.initial, 0);
        simulation.step();
        EXPECT_EQ(largest(simulation.state().at(name).values), kInfinity);
        EXPECT_EQ(simulation.pressure_progress().outcome, Outcome::diverged);
      }
    }
  }
}

TEST_P(HardFlow, HalvesRoundToNearestEvenInUploadsAndKernels) {
  constexpr double kUlp = 0x1p-10;
  constexpr double kLeast = 0x1p-24;
  const std::vector<double> values = {1 + 0.75 * kUlp, 65520,        0.75 * kLeast,   -1 - 0.75 * kUlp,
                                      65519,           -65520,       1 + 0.5 * kUlp,  1 + 1.5 * kUlp,
                                      0.5 * kLeast,    1.5 * kLeast, 1023.75 * kLeast};
  const std::vector<double> halves = {1 + kUlp, kInfinity,    kLeast, -1 - kUlp,  65504,        -kInfinity,
                                      1,        1 + 2 * kUlp, 0,      2 * kLeast, 1024 * kLeast};
  FieldSet fields;
  const Int3 extent = {static_cast<int>(values.size()), 1, 1};
  const Field wide = fields.add("wide", extent, Format::fp32);
  const auto [uploaded, stored] = fields.add_partners("uploaded", "stored", extent, Format::fp16);
  const auto backend = make_storing_backend();
  backend->load(fields);
  backend->upload(wide, values);
  backend->upload(uploaded, values);
  backend->time_ms(backend->prepare(AddChange{.change = wide, .target = stored}));
  EXPECT_EQ(backend->download(uploaded), halves);
  EXPECT_EQ(backend->download(stored), halves);
}

Scenario slow_decay(Precision precision) {
  Scenario scenario = drifting_row(4, 0, [](const Vec3& /*position*/) { return 1; });
  scenario.fluid.decay = -std::log(0.9999);
  scenario.precision = precision;
  return scenario;
}

TEST_P(HardFlow, SlowDecayIsLostInHalvesAndKeptInFloats) {
  EXPECT_EQ(state_after(make_storing_backend(), slow_decay(Precision::fp16), 1000).at("density").values[0], 1);
  EXPECT_NEAR(state_after(make_backend(), slow_decay(Precision::fp32), 1000).at("density").values[0],
              std::pow(0.9999, 1000), 5e-5);
}

TEST_P(HardFlow, BlobCreepsOneCellInAThousandSteps) {
  const Scenario scenario =
      drifting_row(40, 0.001, [](const Vec3& p) { return std::exp(-std::pow(p[0] - 20, 2) / 8); });
  const HostField density = state_after(make_backend(), scenario, 1000).at("density");
  EXPECT_NEAR(centroid(density, 0), 21, 1e-3);
  EXPECT_NEAR(sum(density.values) / sum(scenario.initial.at("density").values), 1, 1e-4);
}

const std::vector kTextureVariants = {Variant::glsl_image, Variant::glsl_packed};
PLUMEBENCH_TEST_ON(kTextureVariants, NativeRounding);

// Drivers may round either way. The bias that the gate reports must tell which.
TEST_P(NativeRounding, ReportedBiasPredictsWhatSlowDecayLoses) {
  Scenario scenario = busy_box({37, 22, 0});
  scenario.precision = Precision::fp16;
  const auto backend = make_backend(true);
  Simulation simulation(*backend, scenario);
  const harness::GateResult gate = harness::check_program(*backend, simulation.take_step(), {.native_rounding = true});
  EXPECT_EQ(gate.failure, "");

  const double left = state_after(make_backend(true), slow_decay(Precision::fp16), 1000).at("density").values[0];
  EXPECT_EQ(left, gate.rounding_bias > 0.1 ? 1 - 1000 * 0x1p-11 : 1);
}

}  // namespace
}  // namespace plumebench::test
