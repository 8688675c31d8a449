// Whole pressure solves through the kernel gate.
#include <random>

#include "tests/support/backends.hpp"
#include "tests/support/scenarios.hpp"

namespace plumebench::test {
namespace {

constexpr std::array kFormats = {Precision::fp32, Precision::fp16};

PLUMEBENCH_TEST_ON(kAllVariants, GateSolve);

// Small enough for a race checker.
TEST_P(GateSolve, EveryKernel) {
  for (const Operator& op : {pressure_operator({45, 22, 0}, "wooo"), pressure_operator({40, 24, 0}, "pppp"),
                             pressure_operator({13, 10, 7}, "owwowo"), pressure_operator({16, 8, 8}, "pppppp")}) {
    for (const Precision precision : kFormats) {
      for (const SolverChoice& choice :
           {fixed(Method::jacobi, 23), until(Method::jacobi, 0.5), fixed(Method::gauss_seidel, 7),
            until(Method::gauss_seidel, 0.5), deep(fixed(Method::multigrid, 2)), until(Method::multigrid, 1e-2)}) {
        expect_solve_passes_gate(op, choice, precision);
      }
    }
  }
}

TEST_P(GateSolve, CountsOfSweeps) {
  for (const Operator& op : {pressure_operator({53, 31, 0}, "wowo"), pressure_operator({19, 12, 9}, "owwoww")}) {
    for (const Precision precision : kFormats) {
      for (const Method method : {Method::jacobi, Method::gauss_seidel, Method::sor}) {
        for (const int count : {1, 2, 3, 7, 20}) expect_solve_passes_gate(op, fixed(method, count), precision);
      }
    }
  }
}

TEST_P(GateSolve, PeriodicAxesOfEveryParity) {
  for (const Int3& cells :
       std::vector<Int3>{{33, 17, 0}, {34, 18, 0}, {36, 20, 0}, {64, 32, 0}, {9, 7, 5}, {10, 6, 14}, {12, 20, 8}}) {
    for (const char* sides : {"pppppp", "ppwoww", "owpppp"}) {
      const Precision precision = kFormats[(cells[0] + sides[0]) % 2];
      for (const SolverChoice& choice :
           {fixed(Method::jacobi, 7), fixed(Method::sor, 3), deep(fixed(Method::multigrid, 2))}) {
        expect_solve_passes_gate(pressure_operator(cells, sides), choice, precision);
      }
    }
  }
}

TEST_P(GateSolve, AxesOfOneToThreeCells) {
  for (const Int3& cells : std::vector<Int3>{
           {1, 1, 0}, {2, 2, 0}, {3, 3, 0}, {1, 40, 0}, {70, 1, 0}, {1, 1, 1}, {3, 2, 1}, {2, 17, 3}, {33, 1, 2}}) {
    for (const char* sides : {"wwwwww", "pppppp", "owwooo"}) {
      for (const SolverChoice& choice :
           {fixed(Method::jacobi, 7), fixed(Method::gauss_seidel, 3), deep(fixed(Method::multigrid, 2))}) {
        expect_solve_passes_gate(pressure_operator(cells, sides), choice, kFormats[(cells[1] + sides[0]) % 2]);
      }
    }
  }
}

TEST_P(GateSolve, SeveralTiles) {
  for (const Operator& op : {pressure_operator({301, 150, 0}, "owwo"), pressure_operator({264, 96, 0}, "pppp"),
                             pressure_operator({129, 257, 0}, "ppoo"), pressure_operator({132, 70, 41}, "wowwow"),
                             pressure_operator({136, 24, 40}, "pppppp")}) {
    for (const Precision precision : kFormats) {
      for (const SolverChoice& choice : {fixed(Method::jacobi, op.grid.dimensions == 2 ? 20 : 7),
                                         fixed(Method::gauss_seidel, 3), deep(until(Method::multigrid, 2e-2))}) {
        expect_solve_passes_gate(op, choice, precision);
      }
    }
  }
}

TEST_P(GateSolve, LongestDirectAxes) {
  for (const Operator& op : {pressure_operator({256, 250, 0}), pressure_operator({255, 6, 10}, "ow"),
                             pressure_operator({6, 9, 256}, "wwwwpp"), pressure_operator({66, 130, 4}, "ppwo")}) {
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
    const auto method = static_cast<Method>(below(4));
    const SolverChoice choice = method == Method::multigrid ? deep(until(method, 1e-3)) : fixed(method, 1 + below(24));
    expect_solve_passes_gate(pressure_operator(cells, sides), choice, kFormats[below(2)]);
  }
}

}  // namespace
}  // namespace plumebench::test
