// Whole steps through the kernel gate: every pass and option, on sizes that fit no tile.
#include "tests/support/backends.hpp"

namespace plumebench::test {
namespace {

PLUMEBENCH_TEST_ON(kAllVariants, GateStep);

// Small enough for a race checker.
TEST_P(GateStep, EveryKernel) {
  for (const KernelSetup& setup : setups()) {
    Scenario scenario = setup.box();
    scenario.solver = fixed(Method::multigrid, 1);
    add_diffusion(scenario, fixed(Method::jacobi, 1));
    expect_step_passes_gate(scenario, 0);
  }
}

TEST_P(GateStep, DiffusionByEverySolver) {
  for (const KernelSetup& setup : few_setups()) {
    for (const SolverChoice& solver : {fixed(Method::jacobi, 4), until(Method::gauss_seidel, 1e-2),
                                       fixed(Method::sor, 3), deep(until(Method::multigrid, 1e-3))}) {
      if (!takes_next_case()) continue;
      Scenario scenario = setup.box();
      add_diffusion(scenario, solver);
      expect_step_passes_gate(scenario);
    }
  }
}

TEST_P(GateStep, AxesOfOneToThreeCells) {
  for (const KernelSetup& setup : setups()) {
    for (const auto& [flat, solid] : std::vector<std::pair<Int3, Int3>>{
             {{1, 1, 0}, {1, 1, 1}}, {{2, 3, 0}, {2, 1, 3}}, {{1, 19, 0}, {9, 2, 1}}, {{21, 1, 0}, {1, 3, 11}}}) {
      if (!takes_next_size()) continue;
      Scenario scenario = setup.box(flat, solid);
      add_diffusion(scenario, fixed(Method::multigrid, 1));
      expect_step_passes_gate(scenario);
    }
  }
}

TEST_P(GateStep, SeveralTiles) {
  for (const KernelSetup& setup : few_setups()) {
    const bool has_seams = on_tuned_kernels() && setup.dimensions == 3;  // between the tiles of advection and forces
    if (!takes_next_size() && !has_seams) continue;
    // A periodic axis takes the tuned kernels only at a multiple of 4.
    const bool periodic = setup.sides[0] == 'p';
    const Int3 solid = on_card() ? Int3{132, 70, 41} : Int3{132, 22, 13};
    Scenario scenario = periodic ? setup.box({264, 96, 0}, {136, 20, 12}) : setup.box({301, 150, 0}, solid);
    scenario.solver = fixed(Method::multigrid, 1);
    scenario.emitters[0].radius *= 5;
    expect_step_passes_gate(scenario, 0);
  }
}

TEST_P(GateStep, BacktracesLongerThanTheBox) {
  for (const KernelSetup& setup : setups()) {
    Scenario scenario = setup.box();
    scenario.dt *= 30;
    expect_step_passes_gate(scenario, 0);
  }
}

// The emitter's box ends on an odd column, in the middle of a word of two halves, and touches the floor.
TEST_P(GateStep, FirstStepOfAVelocityThatCrossesTheWalls) {
  Scenario scenario = busy_box({27, 9, 0});
  scenario.precision = Precision::fp16;
  expect_step_passes_gate(scenario, 0);
}

// Smoke that spreads into still air leaves values at every scale down to fp32's underflow.
TEST_P(GateStep, FlowThatStartsFromRest) {
  for (const Int3& cells : {Int3{90, 61, 0}, Int3{40, 14, 11}}) {
    for (const Precision precision : kFormats) {
      Scenario scenario = busy_box(cells);
      scenario.initial.clear();
      scenario.precision = precision;
      scenario.solver = fixed(Method::jacobi, 20);
      for (const int warm_up : {0, 4}) expect_step_passes_gate(scenario, warm_up);
    }
  }
}

TEST_P(GateStep, SeededRandomSizesSidesAndSolvers) {
  for (unsigned seed = 1; seed <= 40; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](std::size_t count) { return static_cast<int>(random() % count); };
    const auto any_solver = [&] {
      const auto method = static_cast<Method>(below(4));
      return method == Method::multigrid ? deep(until(method, 1e-2)) : fixed(method, 1 + below(9));
    };
    KernelSetup setup = setups()[below(setups().size())];
    setup.sides = shuffled_sides(setup.sides, random);
    const Int3 flat = {1 + below(150), 1 + below(50), 0};
    Scenario scenario = setup.box(flat, {1 + below(40), 1 + below(16), 1 + below(12)});
    scenario.solver = any_solver();
    if (below(3) == 0) add_diffusion(scenario, any_solver());
    if (takes_next_size()) expect_step_passes_gate(scenario, below(3), seed);
  }
}

}  // namespace
}  // namespace plumebench::test
