// Whole steps through the kernel gate: every pass and option, on sizes that fit no tile.
#include <random>

#include "tests/support/backends.hpp"
#include "tests/support/scenarios.hpp"

namespace plumebench::test {
namespace {

constexpr std::array kLayouts = {Layout::staggered, Layout::collocated};
constexpr std::array<Int3, 2> kSmallGrids = {{{37, 22, 0}, {13, 10, 7}}};

PLUMEBENCH_TEST_ON(kAllVariants, GateStep);

// Small enough for a race checker.
TEST_P(GateStep, EveryKernel) {
  for (const Int3& cells : kSmallGrids) {
    for (const Precision precision : kPrecisions) {
      for (const Layout layout : kLayouts) {
        const bool staggered = layout == Layout::staggered;
        Scenario scenario = busy_box(cells, staggered ? "ionwow" : "wnioow", layout);
        scenario.precision = precision;
        scenario.sampling = staggered == (precision == Precision::mixed) ? Sampling::hardware : Sampling::exact;
        scenario.solver = fixed(Method::multigrid, 1);
        add_all_emitters(scenario);
        add_diffusion(scenario, fixed(Method::jacobi, 1));
        expect_step_passes_gate(scenario, 0);
      }
    }
  }
}

TEST_P(GateStep, AdvectionOptions) {
  for (const Int3& cells : kSmallGrids) {
    for (const Layout layout : kLayouts) {
      for (const Advection advection : {Advection::euler, Advection::rk2}) {
        for (const Sampling sampling : {Sampling::exact, Sampling::hardware}) {
          for (const Precision precision : {Precision::fp32, Precision::fp16}) {
            Scenario scenario = busy_box(cells, advection == Advection::euler ? "ppoiwn" : "oippno", layout);
            scenario.advection = advection;
            scenario.sampling = sampling;
            scenario.precision = precision;
            scenario.start = sampling == Sampling::exact ? Start::cold : Start::warm;
            scenario.solver = fixed(Method::jacobi, 1);
            expect_step_passes_gate(scenario);
          }
        }
      }
    }
  }
}

TEST_P(GateStep, EveryKindOfSide) {
  for (const Int3& cells : kSmallGrids) {
    for (const Layout layout : kLayouts) {
      for (const char* sides : {"wwwwww", "nnnnnn", "oooooo", "pppppp", "ioioio", "oioioi"}) {
        Scenario scenario = busy_box(cells, sides, layout);
        add_diffusion(scenario, fixed(Method::gauss_seidel, 1));
        expect_step_passes_gate(scenario);
      }
    }
  }
}

TEST_P(GateStep, OneToFiveScalars) {
  for (const Int3& cells : kSmallGrids) {
    for (const bool heat : {false, true}) {
      for (const bool dyes : {false, true}) {
        Scenario scenario = busy_box(cells, "wwwo");
        scenario.precision = heat == dyes ? Precision::fp32 : Precision::fp16;
        if (dyes) scenario.emitters[0].color = {0.9, 0.4, 0.2};
        if (!heat) {
          scenario.initial.erase("temperature");
          scenario.emitters[0].temperature = 0;
        }
        expect_step_passes_gate(scenario);
      }
    }
  }
}

TEST_P(GateStep, DiffusionByEverySolver) {
  for (const Int3& cells : kSmallGrids) {
    for (const Precision precision : {Precision::fp32, Precision::fp16}) {
      for (const SolverChoice& solver : {fixed(Method::jacobi, 4), until(Method::gauss_seidel, 1e-2),
                                         fixed(Method::sor, 3), deep(until(Method::multigrid, 1e-3))}) {
        Scenario scenario = busy_box(cells, solver.count > 0 ? "nnioww" : "ppnwio");
        scenario.precision = precision;
        add_diffusion(scenario, solver);
        expect_step_passes_gate(scenario);
      }
    }
  }
}

TEST_P(GateStep, AxesOfOneToThreeCells) {
  int variety = 0;
  for (const Int3& cells : std::vector<Int3>{
           {1, 1, 0}, {2, 3, 0}, {1, 19, 0}, {21, 1, 0}, {3, 2, 0}, {1, 1, 1}, {2, 1, 3}, {9, 2, 1}, {1, 3, 11}}) {
    for (const char* sides : {"wwwwww", "pppppp", "ioonno"}) {
      Scenario scenario = busy_box(cells, sides, kLayouts[variety % 2]);
      scenario.precision = kPrecisions[variety++ / 4 % 3];
      add_diffusion(scenario, fixed(Method::multigrid, 1));
      expect_step_passes_gate(scenario);
    }
  }
}

TEST_P(GateStep, SeveralTiles) {
  struct Case {
    Int3 cells;
    const char* sides;
    Layout layout;
    Precision precision;
  };
  for (const Case& c : {Case{{301, 150, 0}, "wwwo", Layout::staggered, Precision::fp32},
                        Case{{301, 150, 0}, "ppnn", Layout::collocated, Precision::fp16},
                        Case{{264, 96, 0}, "pppp", Layout::staggered, Precision::mixed},
                        Case{{132, 70, 41}, "wwwwww", Layout::staggered, Precision::fp32},
                        Case{{136, 20, 36}, "ppiopp", Layout::staggered, Precision::fp16},
                        Case{{67, 35, 19}, "onppwo", Layout::collocated, Precision::mixed}}) {
    Scenario scenario = busy_box(c.cells, c.sides, c.layout);
    scenario.precision = c.precision;
    scenario.solver = fixed(Method::multigrid, 1);
    scenario.emitters[0].radius *= 5;
    expect_step_passes_gate(scenario, 0);
  }
}

TEST_P(GateStep, BacktracesLongerThanTheBox) {
  for (const Int3& cells : kSmallGrids) {
    for (const char* sides : {"pppppp", "wooiwo"}) {
      Scenario scenario = busy_box(cells, sides);
      scenario.dt *= 30;
      expect_step_passes_gate(scenario, 0);
    }
  }
}

// Smoke that spreads into still air leaves values at every scale down to fp32's underflow.
TEST_P(GateStep, FlowThatStartsFromRest) {
  for (const Int3& cells : {Int3{90, 61, 0}, Int3{40, 14, 11}}) {
    for (const Precision precision : kPrecisions) {
      Scenario scenario = busy_box(cells);
      scenario.initial.clear();
      scenario.precision = precision;
      scenario.solver = fixed(Method::jacobi, 20);
      for (const int warm_up : {0, 4}) expect_step_passes_gate(scenario, warm_up);
    }
  }
}

TEST_P(GateStep, SeededRandomScenarios) {
  for (unsigned seed = 1; seed <= 24; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](int count) { return static_cast<int>(random() % count); };
    const Int3 cells =
        seed % 2 == 0 ? Int3{1 + below(150), 1 + below(50), 0} : Int3{1 + below(40), 1 + below(16), 1 + below(12)};
    std::string sides;
    for (int axis = 0; axis < 3; ++axis) sides += std::array{"ww", "nw", "on", "wo", "io", "oi", "pp"}[below(7)];
    const auto any_solver = [&] {
      const auto method = static_cast<Method>(below(4));
      return method == Method::multigrid ? deep(until(method, 1e-2)) : fixed(method, 1 + below(9));
    };

    Scenario scenario = busy_box(cells, sides, kLayouts[below(2)]);
    scenario.advection = static_cast<Advection>(below(2));
    scenario.sampling = static_cast<Sampling>(below(2));
    scenario.start = static_cast<Start>(below(2));
    scenario.precision = kPrecisions[below(3)];
    scenario.solver = any_solver();
    if (below(2) == 0) add_all_emitters(scenario);
    if (below(3) == 0) add_diffusion(scenario, any_solver());
    expect_step_passes_gate(scenario, below(3), seed);
  }
}

}  // namespace
}  // namespace plumebench::test
