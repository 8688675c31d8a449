// The reference's iterations against their definitions, written out again here, and against their rates in theory.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/backend.hpp"
#include "tests/support/running.hpp"

namespace plumebench::test {
namespace {

using std::numbers::pi;

int colour_of(const Int3& cell) { return (cell[0] + cell[1] + cell[2]) % 2; }

struct Neighbourhood {
  double differences = 0;  // the sum of `neighbour - self`
  int open_or_same_colour = 0;
};

Neighbourhood around(const Scenario& box, const std::vector<double>& p, const Int3& cell) {
  Neighbourhood found;
  const double own = p[flat_index(box.cells, cell)];
  for (int side = 0; side < 2 * box.dimensions; ++side) {
    const int axis = side / 2;
    Int3 next = cell;
    next[axis] += side % 2 == 0 ? -1 : 1;
    if (box.sides[side].kind == SideKind::periodic) next[axis] = (next[axis] + box.cells[axis]) % box.cells[axis];
    if (next[axis] >= 0 && next[axis] < box.cells[axis]) {
      found.differences += p[flat_index(box.cells, next)] - own;
      found.open_or_same_colour += colour_of(next) == colour_of(cell) ? 1 : 0;
    } else if (box.sides[side].kind == SideKind::open) {
      found.differences += -own - own;
      ++found.open_or_same_colour;
    }
  }
  return found;
}

std::vector<double> by_definition(const Scenario& box, const SolverChoice& choice, const std::vector<double>& b) {
  const bool jacobi = choice.method == Method::jacobi;
  const double weight = choice.method == Method::sor ? 2 / (1 + std::sin(pi / std::ranges::max(box.cells))) : 1;
  std::vector<double> p(b.size());
  for (int pass = 0; pass < choice.count * (jacobi ? 1 : 2); ++pass) {
    p = tabulate(box.cells, [&](const Int3& cell) {
      const std::size_t i = flat_index(box.cells, cell);
      if (!jacobi && colour_of(cell) != pass % 2) return p[i];
      const Neighbourhood near = around(box, p, cell);
      return p[i] + weight * (near.differences - b[i]) / (2 * box.dimensions + (jacobi ? 0 : near.open_or_same_colour));
    });
  }
  return p;
}

double residual_after(const Operator& op, const SolverChoice& choice, const std::vector<double>& rhs) {
  return solve(reference::make_backend(), op, choice, rhs).residual;
}

TEST(ReferenceRelaxation, SweepsFollowTheirDefinitions) {
  for (const Int3& cells : {Int3{9, 8, 0}, Int3{2, 7, 0}, Int3{5, 4, 3}}) {
    for (const char* sides : {"wwwwww", "oooooo", "pppppp", "owppno"}) {
      const Operator op = pressure_operator(cells, sides);
      const std::vector<double> rhs = noise_rhs(op);
      for (const Method method : {Method::jacobi, Method::gauss_seidel, Method::sor}) {
        for (const int count : {1, 2, 7}) {
          const SolverChoice choice = fixed(method, count);
          const Solved got = solve(reference::make_backend(), op, choice, rhs);
          EXPECT_LT(largest_difference(got.x, by_definition(still_box(cells, sides), choice, rhs)), 1e-13)
              << describe(op, choice, Precision::fp32);
          EXPECT_EQ(got.progress.outcome, Outcome::fixed);
        }
      }
    }
  }
}

// A wave along x is an eigenvector of Jacobi's iteration, and red-black Gauss-Seidel squares its factor.
TEST(ReferenceRelaxation, JacobiAndGaussSeidelContractAtTheirRates) {
  for (const Int3& cells : {Int3{24, 10, 0}, Int3{16, 6, 4}}) {
    const Operator op = pressure_operator(cells, "pppppp");
    const double angle = 2 * pi / cells[0];
    const auto rhs = tabulate(op.grid.cells, [&](const Int3& cell) { return std::sin(angle * cell[0]); });
    const double factor = 1 - (1 - std::cos(angle)) / op.grid.dimensions;
    EXPECT_NEAR(residual_after(op, fixed(Method::jacobi, 30), rhs), std::pow(factor, 30), 1e-12);
    EXPECT_NEAR(residual_after(op, fixed(Method::gauss_seidel, 31), rhs) /
                    residual_after(op, fixed(Method::gauss_seidel, 30), rhs),
                factor * factor, 1e-12);
  }
}

TEST(ReferenceRelaxation, SorNeedsSweepsInProportionToTheSide) {
  for (const int side : {16, 32, 64}) {
    const Operator op = pressure_operator({side, side, 0}, "oooo");
    const Solved got = solve(reference::make_backend(), op, until(Method::sor, 1e-6), noise_rhs(op));
    EXPECT_EQ(got.progress.outcome, Outcome::converged);
    EXPECT_LE(got.progress.iterations, 4 * side);  // Young's rate gives 2.2 times the side
  }
}

void expect_cycles_to_1e8(const Operator& op, int most) {
  for (const SolverChoice& choice : {until(Method::multigrid, 1e-8), deep(until(Method::multigrid, 1e-8))}) {
    const Solved got = solve(reference::make_backend(), op, choice, noise_rhs(op));
    EXPECT_LE(got.residual, 1e-8) << describe(op, choice, Precision::fp32);
    EXPECT_LE(got.progress.iterations, most) << describe(op, choice, Precision::fp32);
  }
}

TEST(ReferenceRelaxation, MultigridContractsTenfoldWhateverTheSize) {
  for (const Int3& cells : {Int3{16, 16, 0}, Int3{256, 256, 0}, Int3{32, 32, 32}}) {
    for (const char* sides : {"wwwwww", "oooooo", "pppppp"}) expect_cycles_to_1e8(pressure_operator(cells, sides), 8);
  }
  for (const Int3& cells : {Int3{129, 65, 0}, Int3{97, 61, 0}, Int3{33, 17, 9}}) {
    for (const char* sides : {"wwwwww", "oooooo", "wowwow"}) expect_cycles_to_1e8(pressure_operator(cells, sides), 8);
  }
}

// Red-black smoothing is weaker across the seam of an odd periodic axis, and on levels that are one cell wide.
TEST(ReferenceRelaxation, MultigridContractsFourfoldOnOddPeriodicAndThinGrids) {
  for (const Int3& cells : std::vector<Int3>{{129, 65, 0}, {300, 7, 0}, {33, 17, 9}, {5, 6, 90}}) {
    for (const char* sides : {"wwwwww", "pppppp", "wowwpp"}) expect_cycles_to_1e8(pressure_operator(cells, sides), 13);
  }
}

}  // namespace
}  // namespace plumebench::test
