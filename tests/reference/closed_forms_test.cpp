// The reference's step against closed forms, in units in which neither the cell size nor dt is 1.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "reference/backend.hpp"
#include "tests/support/running.hpp"

namespace plumebench::test {
namespace {

using std::numbers::pi;

constexpr double kH = 0.25;
constexpr double kDt = 0.1;

/// Calls `test` with a still box in each layout, in 2D and 3D.
void for_each_box(int side, const char* sides, const std::function<void(Scenario&)>& test) {
  for (const int depth : {0, side}) {
    for (const Layout layout : {Layout::staggered, Layout::collocated}) {
      Scenario scenario = still_box({side, side, depth}, sides);
      scenario.layout = layout;
      scenario.cell_size = kH;
      scenario.dt = kDt;
      scenario.solver = until(Method::multigrid, 1e-12);
      SCOPED_TRACE(describe(scenario));
      test(scenario);
    }
  }
}

/// The scalars after a step, and the velocity that its projection received.
FlowState transported(const Scenario& scenario) {
  const auto backend = reference::make_backend();
  Simulation simulation(*backend, scenario);
  simulation.transport();
  FlowState state = simulation.transported_velocity();
  simulation.project();
  state.merge(simulation.state());
  return state;
}

/// Over the samples that are `margin` or more from every side. Positions are in cells.
double error_inside(Scenario scenario, const FlowState& state, const std::string& name, int margin,
                    const std::function<double(const Vec3&)>& expected) {
  set_initial(scenario, name, expected);
  const HostField& got = state.at(name);
  return largest(tabulate(got.extent, [&](const Int3& cell) {
    for (int axis = 0; axis < scenario.dimensions; ++axis) {
      if (cell[axis] < margin || cell[axis] >= got.extent[axis] - margin) return 0.0;
    }
    return at(got, cell) - at(scenario.initial.at(name), cell);
  }));
}

auto constant(double value) {
  return [value](const Vec3& /*position*/) { return value; };
}

// Multilinear sampling is exact on linear fields, which leaves the backtrace.
TEST(ReferenceStep, BacktracesThroughALinearFlow) {
  for_each_box(12, "oooooo", [](Scenario& scenario) {
    const double depth = scenario.dimensions == 3 ? 1 : 0;
    const auto velocity = [&](const Vec3& p) {
      return Vec3{1 + 0.1 * p[0] - 0.3 * p[1] + 0.1 * p[2], -2 + 0.3 * p[0] - 0.2 * p[2],
                  depth * (0.2 * p[1] - 0.1 * p[0])};
    };
    const auto smoke = [](const Vec3& p) { return 2 + p[0] - 0.7 * p[1] + 0.4 * p[2]; };
    const auto back = [&](const Vec3& p, double time, const Vec3& v) {
      return Vec3{p[0] - time * v[0] / kH, p[1] - time * v[1] / kH, p[2] - time * v[2] / kH};
    };
    set_initial(scenario, "density", smoke);
    for (int axis = 0; axis < scenario.dimensions; ++axis) {
      set_initial(scenario, kComponents[axis], [&](const Vec3& p) { return velocity(p)[axis]; });
    }
    for (const Advection advection : {Advection::euler, Advection::rk2}) {
      scenario.advection = advection;
      const auto origin = [&](const Vec3& p) {
        return back(p, kDt, velocity(advection == Advection::rk2 ? back(p, kDt / 2, velocity(p)) : p));
      };
      const FlowState got = transported(scenario);
      EXPECT_LT(error_inside(scenario, got, "density", 2, [&](const Vec3& p) { return smoke(origin(p)); }), 1e-13);
      for (int axis = 0; axis < scenario.dimensions; ++axis) {
        const auto expected = [&](const Vec3& p) { return velocity(origin(p))[axis]; };
        EXPECT_LT(error_inside(scenario, got, kComponents[axis], 2, expected), 1e-13);
      }
    }
  });
}

TEST(ReferenceStep, InflowBringsCleanFluidAtItsTemperature) {
  for_each_box(6, "iowwww", [](Scenario& scenario) {
    const double speed = 2 * kH / kDt;
    scenario.fluid.ambient = 20;
    scenario.sides[0] = {SideKind::inflow, {speed, 0, 0}, 50};
    set_initial(scenario, "u", constant(speed));
    set_initial(scenario, "density", constant(1));
    const FlowState got = state_after(reference::make_backend(), scenario, 1);
    EXPECT_LT(error_inside(scenario, got, "density", 0, [](const Vec3& p) { return p[0] < 2 ? 0 : 1; }), 1e-13);
    EXPECT_LT(error_inside(scenario, got, "temperature", 0, [](const Vec3& p) { return p[0] < 2 ? 50 : 20; }), 1e-13);
    EXPECT_LT(error_inside(scenario, got, "u", 0, constant(speed)), 1e-13);
  });
}

TEST(ReferenceStep, CoolingAndDecayAreExponential) {
  for_each_box(4, "pppppp", [](Scenario& scenario) {
    scenario.fluid = {.ambient = 20, .cooling = 0.3, .decay = 0.5, .velocity_decay = 0.7};
    for (const char* name : {"u", "density", "green"}) set_initial(scenario, name, constant(2));
    set_initial(scenario, "temperature", constant(30));
    const FlowState got = state_after(reference::make_backend(), scenario, 10);
    EXPECT_LT(error_inside(scenario, got, "temperature", 0, constant(20 + 10 * std::exp(-0.3))), 1e-13);
    EXPECT_LT(error_inside(scenario, got, "density", 0, constant(2 * std::exp(-0.5))), 1e-13);
    EXPECT_LT(error_inside(scenario, got, "green", 0, constant(2 * std::exp(-0.5))), 1e-13);
    EXPECT_LT(error_inside(scenario, got, "u", 0, constant(2 * std::exp(-0.7))), 1e-13);
  });
}

TEST(ReferenceStep, BuoyancyAcceleratesUpward) {
  for_each_box(6, "oooooo", [](Scenario& scenario) {
    scenario.fluid = {.thermal_lift = 4, .density_weight = 0.5, .ambient = 20};
    set_initial(scenario, "temperature", [](const Vec3& p) { return 23 + p[1]; });
    set_initial(scenario, "density", [](const Vec3& p) { return p[0]; });
    const FlowState got = transported(scenario);
    const auto expected = [](const Vec3& p) { return kDt * (4 * (3 + p[1]) - 0.5 * p[0]); };
    EXPECT_LT(error_inside(scenario, got, "v", 1, expected), 1e-13);
    EXPECT_EQ(largest(got.at("u").values), 0);
  });
}

TEST(ReferenceStep, StratifiedFluidRestsOnItsHydrostaticPressure) {
  for_each_box(8, "wwwoww", [](Scenario& scenario) {
    if (scenario.layout == Layout::collocated) return;  // its projection is not exact
    scenario.fluid.density_weight = 3;
    set_initial(scenario, "density", constant(2));
    for (const Start start : {Start::warm, Start::cold}) {
      scenario.start = start;
      const FlowState got = state_after(reference::make_backend(), scenario, 3);
      EXPECT_LT(largest(got.at("v").values), 1e-10);
      EXPECT_LT(error_inside(scenario, got, "pressure", 0, [](const Vec3& p) { return 6 * (8 - p[1]) * kH; }), 1e-9);
    }
  });
}

// With a speed of s^2 / 2 at s cells across the flow, the vorticity is s / h and grows with s.
TEST(ReferenceStep, ConfinementOfAShearFlow) {
  for_each_box(9, "oooooo", [](Scenario& scenario) {
    scenario.fluid.confinement = 0.5;
    for (int along = 0; along < scenario.dimensions; ++along) {
      for (int across = 0; across < scenario.dimensions; ++across) {
        if (along == across) continue;
        scenario.initial.clear();
        set_initial(scenario, kComponents[along], [&](const Vec3& p) { return p[across] * p[across] / 2; });
        const auto expected = [&](const Vec3& p) {
          const double s = p[across];
          return s * s / 2 - kDt * 0.5 * kH * (s / kH) / (1 + 0.01 * s);
        };
        const FlowState got = transported(scenario);
        EXPECT_LT(error_inside(scenario, got, kComponents[along], 2, expected), 1e-13);
        EXPECT_LT(largest(got.at(kComponents[across]).values), 1e-13);
      }
    }
  });
}

TEST(ReferenceStep, EmitterAddsItsRateTimesItsVolume) {
  for_each_box(20, "", [](Scenario& scenario) {
    const double radius = 7.3;
    const Emitter ball = {.center = {9.8 * kH, 10.3 * kH, 10.1 * kH},
                          .radius = radius * kH,
                          .density = 3,
                          .temperature = -2,
                          .color = Vec3{1, 0.5, 0},
                          .start = kDt,
                          .stop = 3 * kDt};
    scenario.emitters = {ball};
    // Blending the edge over a cell adds a little to the disc or ball.
    const double volume =
        scenario.dimensions == 2 ? pi * (radius * radius + 1.0 / 12) : 4 * pi / 3 * (std::pow(radius, 3) + radius / 4);
    const FlowState got = state_after(reference::make_backend(), scenario, 4);
    const double mass = sum(got.at("density").values);
    EXPECT_NEAR(mass / (3 * 2 * kDt * volume), 1, 1e-3);
    EXPECT_NEAR(sum(got.at("temperature").values) / mass, -2.0 / 3, 1e-12);
    EXPECT_NEAR(sum(got.at("green").values) / mass, 0.5, 1e-12);
    EXPECT_EQ(largest(got.at("blue").values), 0);
    EXPECT_NEAR(centroid(got.at("density"), 0), 9.8, 0.01);
    EXPECT_NEAR(centroid(got.at("density"), 1), 10.3, 0.01);
  });
}

TEST(ReferenceStep, EmitterFollowsItsPath) {
  for_each_box(16, "", [](Scenario& scenario) {
    scenario.emitters = {{.radius = 3 * kH,
                          .density = 1,
                          .start = 5 * kDt,
                          .path = {{0, {1, 1, 2}}, {4 * kDt, {3, 2, 2}}},
                          .repeat = true}};
    const FlowState got = state_after(reference::make_backend(), scenario, 6);
    EXPECT_NEAR(centroid(got.at("density"), 0) * kH, 1.5, 1e-6);
    EXPECT_NEAR(centroid(got.at("density"), 1) * kH, 1.25, 1e-6);
  });
}

TEST(ReferenceStep, EmitterSetsOrAddsVelocity) {
  for_each_box(6, "oooooo", [](Scenario& scenario) {
    scenario.dt = 1e-14;  // so that nothing moves
    const Vec3 centre = {2.125, 3.25, scenario.dimensions == 3 ? 2.75 : 0.5};
    const auto driven = [&](const Vec3& p, int axis) {
      const Vec3 d = {p[0] - centre[0], p[1] - centre[1], p[2] - centre[2]};
      const Vec3 anticlockwise = {-d[1], d[0], 0};
      return Vec3{1, -2, 3}[axis] + 0.5 * d[axis] / std::hypot(d[0], d[1], d[2]) +
             4 * anticlockwise[axis] / std::hypot(d[0], d[1]);
    };
    for (const Drive drive : {Drive::set, Drive::add}) {
      const double unit = drive == Drive::set ? 1 : 1 / scenario.dt;
      scenario.emitters = {{.center = {centre[0] * kH, centre[1] * kH, centre[2] * kH},
                            .radius = 20 * kH,
                            .drive = drive,
                            .velocity = {unit, -2 * unit, 3 * unit},
                            .radial = 0.5 * unit,
                            .tangential = 4 * unit}};
      for (int axis = 0; axis < scenario.dimensions; ++axis) set_initial(scenario, kComponents[axis], constant(7));
      const FlowState got = transported(scenario);
      for (int axis = 0; axis < scenario.dimensions; ++axis) {
        const auto expected = [&](const Vec3& p) { return driven(p, axis) + (drive == Drive::add ? 7 : 0); };
        EXPECT_LT(error_inside(scenario, got, kComponents[axis], 0, expected), 1e-10);
      }
    }
  });
}

TEST(ReferenceStep, StaggeredProjectionSubtractsTheGradientThatLeavesNoDivergence) {
  for (const Int3& cells : {Int3{21, 14, 0}, Int3{9, 8, 7}}) {
    for (const char* sides : {"wwwwww", "oooooo", "pppppp", "ionwpp"}) {
      for (const Start start : {Start::warm, Start::cold}) {
        Scenario scenario = busy_box(cells, sides);
        scenario.solver = until(Method::multigrid, 1e-12);
        scenario.start = start;
        const auto backend = reference::make_backend();
        Simulation simulation(*backend, scenario);
        simulation.step();
        simulation.transport();
        const FlowState before = simulation.transported_velocity();
        simulation.project();
        const FlowState after = simulation.state();

        SCOPED_TRACE(describe(scenario));
        EXPECT_GT(largest(staggered_divergence(scenario, before)), 1e-2);
        EXPECT_LT(largest(staggered_divergence(scenario, after)), 1e-11);
        for (int axis = 0; axis < scenario.dimensions; ++axis) {
          const auto mismatch = tabulate(scenario.cells, [&](const Int3& cell) {
            if (cell[axis] == 0) return 0.0;
            Int3 previous = cell;
            --previous[axis];
            const double slope =
                (at(after.at("pressure"), cell) - at(after.at("pressure"), previous)) / scenario.cell_size;
            return at(after.at(kComponents[axis]), cell) - at(before.at(kComponents[axis]), cell) + scenario.dt * slope;
          });
          EXPECT_LT(largest(mismatch), 1e-13);
        }
      }
    }
  }
}

}  // namespace
}  // namespace plumebench::test
