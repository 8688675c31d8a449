// The reference's pressure and diffusion against dense matrices, built here from the equations and solved by Eigen.
#include <gtest/gtest.h>

#include <Eigen/LU>

#include "reference/backend.hpp"
#include "tests/support/running.hpp"

namespace plumebench::test {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::array<Int3, 4> kGrids = {{{11, 8, 0}, {1, 7, 0}, {5, 4, 3}, {2, 3, 6}}};

/// `matrix * x + constant` is the sum of `neighbour - self`.
struct Laplacian {
  MatrixXd matrix;
  VectorXd constant;
};

/// `value_on(side)` is held half a step beyond the outermost samples. Nothing crosses a side without one.
Laplacian laplacian(const Scenario& box, const Int3& extent,
                    const std::function<std::optional<double>(int)>& value_on) {
  const auto count = static_cast<Eigen::Index>(cell_count(extent));
  Laplacian result{MatrixXd::Zero(count, count), VectorXd::Zero(count)};
  for (Eigen::Index row = 0; row < count; ++row) {
    for (int side = 0; side < 2 * box.dimensions; ++side) {
      const int axis = side / 2;
      Int3 next = cell_at(extent, row);
      next[axis] += side % 2 == 0 ? -1 : 1;
      if (box.sides[side].kind == SideKind::periodic) next[axis] = (next[axis] + extent[axis]) % extent[axis];
      if (next[axis] >= 0 && next[axis] < extent[axis]) {
        result.matrix(row, static_cast<Eigen::Index>(flat_index(extent, next))) += 1;
        result.matrix(row, row) -= 1;
      } else if (const std::optional<double> value = value_on(side)) {
        result.matrix(row, row) -= 2;
        result.constant(row) += 2 * *value;
      }
    }
  }
  return result;
}

std::vector<double> solve_dense(const MatrixXd& matrix, const std::vector<double>& rhs) {
  const VectorXd x = matrix.partialPivLu().solve(VectorXd::Map(rhs.data(), std::ssize(rhs)));
  return {x.begin(), x.end()};
}

/// `(1 - amount * Laplacian) x = before`, except that a sample for which `held` has a value takes that value.
std::vector<double> diffuse_dense(const Laplacian& op, double amount, std::vector<double> before,
                                  const std::function<std::optional<double>(std::size_t)>& held) {
  const MatrixXd identity = MatrixXd::Identity(op.matrix.rows(), op.matrix.cols());
  MatrixXd matrix = identity - amount * op.matrix;
  for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
    before[row] = held(row).value_or(before[row] + amount * op.constant(row));
    if (held(row)) matrix.row(row) = identity.row(row);
  }
  return solve_dense(matrix, before);
}

std::optional<double> nothing(std::size_t /*index*/) { return std::nullopt; }

/// The leading part of a field: without the face that a periodic axis repeats.
std::vector<double> cropped(const HostField& field, const Int3& extent) {
  return tabulate(extent, [&](const Int3& cell) { return at(field, cell); });
}

/// A step so short that diffusion, of `amount` cells squared, is all that happens before the projection.
Scenario only_diffusion(const Int3& cells, const char* sides, Layout layout, double amount, Method method) {
  Scenario scenario = busy_box(cells, sides, layout);
  scenario.dt = 1e-14;
  scenario.emitters.clear();
  const double coefficient = amount * scenario.cell_size * scenario.cell_size / scenario.dt;
  scenario.fluid = {
      .viscosity = coefficient, .heat_diffusion = coefficient, .density_diffusion = coefficient, .ambient = 0.25};
  scenario.diffusion_solver = deep(until(method, 1e-12));
  return scenario;
}

constexpr std::array kAllSides = {"wwwwww", "nnnnnn", "oooooo", "pppppp", "ioioio", "oinwpp"};

TEST(ReferenceDirect, PressureWithEveryKindOfSide) {
  for (const Int3& cells : kGrids) {
    for (const char* sides : kAllSides) {
      const Scenario box = still_box(cells, sides);
      const Operator op = pressure_operator(cells, sides);
      MatrixXd matrix = laplacian(box, box.cells, [&](int side) {
                          return sides[side] == 'o' ? std::optional(0.0) : std::nullopt;
                        }).matrix;
      const bool sealed = !std::string_view(sides, 2 * box.dimensions).contains('o');
      if (sealed) matrix.array() += 1;  // picks the solution whose mean is zero
      const std::vector<double> rhs = noise_rhs(op);
      const std::vector<double> expected = solve_dense(matrix, rhs);

      for (const SolverChoice& choice : {until(Method::gauss_seidel, 1e-12), until(Method::sor, 1e-12),
                                         until(Method::multigrid, 1e-12), deep(until(Method::multigrid, 1e-12))}) {
        SCOPED_TRACE(describe(op, choice, Precision::fp32));
        const Solved got = solve(reference::make_backend(), op, choice, rhs);
        EXPECT_EQ(got.progress.outcome, Outcome::converged);
        EXPECT_LE(got.residual, 1e-12);
        EXPECT_LT(largest_difference(sealed ? without_mean(got.x) : got.x, expected), 1e-10);
      }
    }
  }
}

void expect_viscosity_matches(const Scenario& scenario, double amount) {
  const auto backend = reference::make_backend();
  Simulation simulation(*backend, scenario);
  simulation.transport();
  const FlowState got = simulation.transported_velocity();

  for (int axis = 0; axis < scenario.dimensions; ++axis) {
    const auto value_on = [&](int index) -> std::optional<double> {
      const Side& side = scenario.sides[index];
      if (side.kind == SideKind::inflow || side.kind == SideKind::no_slip) return side.velocity[axis];
      if (side.kind == SideKind::free_slip && index / 2 == axis) return 0;
      return std::nullopt;
    };
    const bool on_faces = scenario.layout == Layout::staggered && !grid_of(scenario).periodic[axis];
    Int3 extent = scenario.cells;
    extent[axis] += on_faces ? 1 : 0;
    const auto held = [&](std::size_t index) {
      const int face = cell_at(extent, index)[axis];
      if (!on_faces || (face > 0 && face < scenario.cells[axis])) return nothing(index);
      return value_on(face == 0 ? low_side(axis) : high_side(axis));
    };
    const std::vector<double> expected = diffuse_dense(laplacian(scenario, extent, value_on), amount,
                                                       cropped(scenario.initial.at(kComponents[axis]), extent), held);
    EXPECT_LT(largest_difference(cropped(got.at(kComponents[axis]), extent), expected), 1e-10)
        << kComponents[axis] << " of " << describe(scenario);
  }
}

TEST(ReferenceDirect, ViscosityOfEachComponentWithItsPinnedFaces) {
  for (const Int3& cells : kGrids) {
    for (const char* sides : kAllSides) {
      for (const Layout layout : {Layout::staggered, Layout::collocated}) {
        expect_viscosity_matches(only_diffusion(cells, sides, layout, 0.3, Method::jacobi), 0.3);
        expect_viscosity_matches(only_diffusion(cells, sides, layout, 20, Method::multigrid), 20);
      }
    }
  }
}

TEST(ReferenceDirect, DiffusionOfHeatAndSmoke) {
  constexpr double kAmount = 1.7;
  for (const Int3& cells : kGrids) {
    for (const char* sides : kAllSides) {
      for (const Method method : {Method::jacobi, Method::gauss_seidel, Method::sor, Method::multigrid}) {
        const Scenario scenario = only_diffusion(cells, sides, Layout::staggered, kAmount, method);
        const FlowState got = state_after(reference::make_backend(), scenario, 1);
        for (const std::string name : {"density", "temperature"}) {
          const Laplacian op = laplacian(scenario, scenario.cells, [&](int side) {
            return name == "temperature" ? scenario.sides[side].temperature : std::nullopt;
          });
          const std::vector<double> expected = diffuse_dense(op, kAmount, scenario.initial.at(name).values, nothing);
          EXPECT_LT(largest_difference(got.at(name).values, expected), 1e-10) << name << " of " << describe(scenario);
        }
      }
    }
  }
}

}  // namespace
}  // namespace plumebench::test
