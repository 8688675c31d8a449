// Steps a plume, then solves for pressure on an array of its own.
#include <cstdio>
#include <numeric>

#include "reference/backend.hpp"  // or cuda/backend.hpp, glsl/backend.hpp
#include "solvers/simulation.hpp"

int main() {
  using namespace plumebench;
  Scenario scenario{.dimensions = 2, .cells = {32, 32, 1}, .cell_size = 1.0 / 32, .dt = 0.04};
  scenario.fluid.thermal_lift = 4;
  scenario.emitters.push_back({.center = {0.5, 0.2}, .radius = 0.1, .density = 1, .temperature = 1});
  const auto backend = reference::make_backend();
  Simulation simulation(*backend, scenario);
  for (int step = 0; step < 25; ++step) simulation.step();
  const std::vector<double> density = simulation.state().at("density").values;  // [y][x]
  std::printf("smoke: %.4f\n", std::accumulate(density.begin(), density.end(), 0.0) / (32 * 32));

  const Grid grid{.dimensions = 2, .cells = {48, 20, 1}};
  std::vector<double> rhs(cell_count(grid.cells));  // in a closed box it must sum to zero
  rhs[flat_index(grid.cells, {23, 10, 0})] = 1;
  rhs[flat_index(grid.cells, {24, 10, 0})] = -1;
  const auto second = reference::make_backend();  // a back end holds one problem
  PressureProblem problem(*second, {grid}, {.method = Method::multigrid, .tolerance = 1e-6}, Precision::fp32);
  problem.set_rhs(rhs);
  problem.solve();
  const std::vector<double> p = problem.result().x;
  std::printf("pressure step: %.4f\n", p[flat_index(grid.cells, {24, 10, 0})] - p[flat_index(grid.cells, {23, 10, 0})]);
  return problem.progress().outcome == Outcome::converged ? 0 : 1;
}
