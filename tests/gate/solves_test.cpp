// Whole pressure solves through the kernel gate.
#include "tests/support/backends.hpp"

namespace plumebench::test {
namespace {

class GateSolve : public BackendTest {
 protected:
  /// In both formats. Where that would compile more shaders, a periodic grid keeps to the format of `few_setups`.
  /// So does any grid on the quick run.
  static void expect_all_pass(const Operator& op, std::initializer_list<SolverChoice> choices) {
    const auto& periodic = op.grid.periodic;
    const Precision usual = op.grid.dimensions == 2 && !periodic[1] ? Precision::fp16 : Precision::fp32;
    for (const Precision precision : kFormats) {
      if ((periodic[0] || on_quick_run()) && precision != usual && !on_every_combination()) continue;
      for (const SolverChoice& choice : choices) expect_solve_passes_gate(op, choice, precision);
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, GateSolve, testing::ValuesIn(kAllVariants), testing::PrintToStringParamName());

// Small enough for a race checker.
TEST_P(GateSolve, EveryKernel) {
  for (const Operator& op : {pressure_operator({45, 22, 0}, "wooo"), pressure_operator({40, 24, 0}, "pppp"),
                             pressure_operator({13, 10, 7}, "owwowo"), pressure_operator({20, 12, 12}, "pppppp")}) {
    expect_all_pass(op, {fixed(Method::jacobi, 23), fixed(Method::gauss_seidel, 7), deep(fixed(Method::multigrid, 2)),
                         until(Method::multigrid, 1e-2)});
    if (!op.grid.periodic[0]) expect_all_pass(op, {until(Method::jacobi, 0.5), until(Method::gauss_seidel, 0.5)});
  }
}

TEST_P(GateSolve, CountsOfSweeps) {
  for (const Operator& op : {pressure_operator({53, 31, 0}, "wowo"), pressure_operator({19, 12, 9}, "owwoww")}) {
    for (const int count : {1, 2, 3, 7, 20}) {
      expect_all_pass(op,
                      {fixed(Method::jacobi, count), fixed(Method::gauss_seidel, count), fixed(Method::sor, count)});
    }
  }
}

constexpr std::initializer_list<SolverChoice> kOneOfEach = {fixed(Method::jacobi, 23), fixed(Method::sor, 3),
                                                            deep(fixed(Method::multigrid, 2))};

TEST_P(GateSolve, PeriodicAxesOfEveryParity) {
  for (const Int3& cells :
       std::vector<Int3>{{33, 17, 0}, {34, 18, 0}, {36, 20, 0}, {64, 32, 0}, {9, 7, 5}, {10, 6, 14}, {12, 20, 8}}) {
    for (const char* sides : {"pppppp", "ppwopp"}) {
      if (takes_next_size()) expect_all_pass(pressure_operator(cells, sides), kOneOfEach);
    }
  }
}

TEST_P(GateSolve, AxesOfOneToThreeCells) {
  for (const Int3& cells : std::vector<Int3>{
           {1, 1, 0}, {2, 2, 0}, {3, 3, 0}, {1, 40, 0}, {70, 1, 0}, {1, 1, 1}, {3, 2, 1}, {2, 17, 3}, {33, 1, 2}}) {
    for (const char* sides : {"wwwwww", "pppppp", "owwooo"}) {
      if (takes_next_size()) expect_all_pass(pressure_operator(cells, sides), kOneOfEach);
    }
  }
}

TEST_P(GateSolve, SeveralTiles) {
  for (const Operator& op : {pressure_operator({301, 150, 0}, "owwo"), pressure_operator({264, 96, 0}, "pppp"),
                             pressure_operator({132, 257, 0}, "ppoo"), pressure_operator({132, 70, 41}, "wowwow"),
                             pressure_operator({136, 24, 40}, "pppppp")}) {
    if (!takes_next_size()) continue;
    expect_all_pass(op, {fixed(Method::jacobi, op.grid.dimensions == 2 ? 23 : 7), fixed(Method::gauss_seidel, 3),
                         deep(until(Method::multigrid, 2e-2))});
  }
  if (GetParam() != Variant::cuda_tuned) return;
  expect_all_pass(pressure_operator({132, 70, 41}), {fixed(Method::jacobi, 7)});  // whole quads, mirrored at the sides
  expect_all_pass(pressure_operator({172, 150, 165}, "wowwow"),
                  {fixed(Method::multigrid, 2)});  // the unrolled smoother
}

TEST_P(GateSolve, LongestDirectAxes) {
  for (const Operator& op : {pressure_operator({256, 250, 0}), pressure_operator({255, 6, 10}, "ow"),
                             pressure_operator({6, 9, 256}, "ppwwpp"), pressure_operator({66, 130, 4}, "wwwo")}) {
    expect_solve_passes_gate(op, fixed(Method::multigrid, 1), Precision::fp32);
  }
}

TEST_P(GateSolve, SeededRandomSystems) {
  for (unsigned seed = 1; seed <= 30; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](int count) { return static_cast<int>(random() % count); };
    const Int3 cells =
        seed % 2 == 0 ? Int3{1 + below(280), 1 + below(70), 0} : Int3{1 + below(70), 1 + below(24), 1 + below(20)};
    std::string sides;
    for (int axis = 0; axis < 3; ++axis) sides += std::array{"ww", "ow", "wo", "oo", "pp"}[below(5)];
    if (!on_every_combination() && sides.contains('p')) sides = seed % 4 < 2 ? "pppppp" : "ppwopp";
    const auto method = static_cast<Method>(below(4));
    const SolverChoice choice = method == Method::multigrid ? deep(until(method, 1e-3)) : fixed(method, 1 + below(24));
    if (takes_next_size()) expect_all_pass(pressure_operator(cells, sides), {choice});
  }
}

}  // namespace
}  // namespace plumebench::test
