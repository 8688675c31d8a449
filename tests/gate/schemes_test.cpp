// Solids, conjugate gradients and the higher-order schemes through the kernel gate.
#include "tests/support/backends.hpp"
#include "tests/support/geometries.hpp"

namespace plumebench::test {
namespace {

struct Scheme {
  KernelSetup setup;
  bool obstacles = false;
  Integrator integrator = Integrator::split;

  [[nodiscard]] Scenario box(const Int3& flat = {37, 22, 0}, const Int3& solid = {13, 10, 7}, unsigned seed = 1) const {
    Scenario scenario = setup.box(flat, solid);
    scenario.integrator = integrator;
    scenario.solver = fixed(obstacles ? Method::mgpcg : Method::multigrid, 2);
    for (Side& side : scenario.sides) {
      if (side.kind == SideKind::inflow) side.profile = Profile::parabolic;
    }
    if (obstacles) add_clutter(scenario, seed);
    return scenario;
  }
};

class GateSchemes : public BackendTest {
 protected:
  static std::vector<Scheme> schemes() {
    using enum Layout;
    using enum Precision;
    using enum Advection;
    std::vector<Scheme> all = {
        {{2, staggered, fp32, "ionn", maccormack}, true, Integrator::reflection},
        {{2, collocated, fp16, "ppoi", euler, Sampling::exact, Start::warm, true, true}, true},
        {{3, staggered, fp32, "wnnwwn", rk2}, true},
        {{3, staggered, fp32, "nwwnnw", maccormack}},
    };
    if (!on_every_combination() && !on_card()) return all;
    all.push_back({{3, staggered, mixed, "ionwpp", maccormack, Sampling::exact, Start::warm, true, true},
                   true,
                   Integrator::reflection});
    all.push_back({{3, collocated, fp32, "ionwoi", maccormack, Sampling::hardware}, false, Integrator::reflection});
    for (std::size_t i = 0; on_every_combination() && i < many_setups().size(); ++i) {
      KernelSetup setup = many_setups()[i];
      if (i % 3 != 0) setup.advection = maccormack;
      all.push_back({setup, setup.sampling == Sampling::exact, static_cast<Integrator>(i % 5 % 2)});
      if (i % 2 == 0) all.push_back({setup, false, Integrator::reflection});
    }
    return all;
  }

  [[nodiscard]] static Precision precision_for(const Operator& op, unsigned turn) {
    return (on_every_combination() ? turn % 2 == 0 : op.grid.dimensions == 2) ? Precision::fp16 : Precision::fp32;
  }
};

INSTANTIATE_TEST_SUITE_P(, GateSchemes, testing::ValuesIn(kAllVariants), testing::PrintToStringParamName());

// Small enough for a race checker.
TEST_P(GateSchemes, EveryKernelOfAStep) {
  for (const Scheme& scheme : schemes()) {
    Scenario scenario = scheme.box();
    add_diffusion(scenario, scheme.setup.dimensions == 2 ? fixed(Method::multigrid, 1) : fixed(Method::jacobi, 2));
    expect_step_passes_gate(scenario);
  }
}

TEST_P(GateSchemes, EveryKernelOfASolve) {
  const std::vector<Operator> operators = {
      with_solids(pressure_operator({45, 22, 0}, "wooo"), porous(0.3, 1)),
      with_solids(pressure_operator({21, 18, 15}, "owwowo"), ball({21, 18, 15}, 4)),
      with_solids(pressure_operator({20, 12, 12}, "pppppp"), porous(0.4, 2)), pressure_operator({24, 8, 10}, "pppppp")};
  for (const Operator& op : operators) {
    for (const unsigned turn : {0, 1}) {
      for (const SolverChoice& choice :
           {deep(fixed(Method::mgpcg, 3)), until(Method::mgpcg, 1e-2), fixed(Method::multigrid, 2),
            fixed(Method::jacobi, 3), until(Method::sor, 0.5)}) {
        if (op.solids || choice.method == Method::mgpcg) expect_solve_passes_gate(op, choice, precision_for(op, turn));
      }
      if (!on_every_combination()) break;
    }
  }
}

TEST_P(GateSchemes, SeveralTiles) {
  const Int3 cells = on_card() ? Int3{172, 150, 165} : Int3{141, 70, 19};
  expect_solve_passes_gate(with_solids(pressure_operator(cells, "wowwow"), ball(cells, 8)), fixed(Method::mgpcg, 2),
                           Precision::fp32);
  if (GetParam() == Variant::cuda_tuned) {  // a coarse level that is taken in runs, of which the last is short
    const Int3 flat = {2053, 1030, 0};
    expect_solve_passes_gate(with_solids(pressure_operator(flat, "woww"), ball(flat, 100)), fixed(Method::mgpcg, 1),
                             Precision::fp32);
  }
  if (!takes_next_size()) return;
  std::vector<Scheme> few = schemes();
  few.resize(std::min<std::size_t>(few.size(), 6));
  for (const Scheme& scheme : few) expect_step_passes_gate(scheme.box({150, 61, 0}, {100, 19, 13}), 0);
}

TEST_P(GateSchemes, TracesLongerThanTheBox) {
  for (const Scheme& scheme : schemes()) {
    Scenario scenario = scheme.box();
    scenario.dt *= 10;
    expect_step_passes_gate(scenario, 0);
  }
}

TEST_P(GateSchemes, SeededRandomSystems) {
  for (unsigned seed = 1; seed <= 30; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](int count) { return static_cast<int>(random() % count); };
    const Int3 cells =
        seed % 2 == 0 ? Int3{1 + below(150), 1 + below(50), 0} : Int3{1 + below(40), 1 + below(20), 1 + below(14)};
    std::string sides;
    for (int axis = 0; axis < 3; ++axis) sides += std::array{"ww", "ow", "wo", "oo", "pp"}[below(5)];
    if (!on_every_combination() && sides.contains('p')) sides = seed % 2 == 0 ? "wwww" : "pppppp";
    const Operator op = with_solids(pressure_operator(cells, sides), porous(0.1 * below(8), seed));
    const SolverChoice choice = fixed(static_cast<Method>(below(5)), 2);
    if (takes_next_size())
      expect_solve_passes_gate(op, below(2) == 0 ? deep(choice) : choice, precision_for(op, seed / 2));
  }
}

TEST_P(GateSchemes, SeededRandomSteps) {
  const std::vector<Scheme> all = schemes();
  for (unsigned seed = 1; seed <= (on_every_combination() ? 60 : 12); ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](std::size_t count) { return static_cast<int>(random() % count); };
    const Scheme& scheme = all[below(all.size())];
    const Int3 flat = {1 + below(70), 1 + below(30), 0};
    Scenario scenario = scheme.box(flat, {1 + below(40), 1 + below(12), 1 + below(10)}, seed);
    if (below(2) == 0) add_diffusion(scenario, fixed(Method::gauss_seidel, 1));
    if (takes_next_size()) expect_step_passes_gate(scenario, below(3), seed);
  }
}

}  // namespace
}  // namespace plumebench::test
