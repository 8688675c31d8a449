#include "tests/support/running.hpp"

#include <cmath>
#include <numeric>

#include "reference/residual.hpp"

namespace plumebench::test {

Solved solve(PressureProblem& problem, const std::vector<double>& rhs) {
  problem.set_rhs(rhs);
  problem.solve();
  const SolvedSystem system = problem.result();
  return {problem.progress(), system.x, reference::true_residual(system)};
}

Solved solve(std::unique_ptr<Backend> backend, const Operator& op, const SolverChoice& choice,
             const std::vector<double>& rhs, Precision precision) {
  PressureProblem problem(*backend, op, choice, precision);
  return solve(problem, rhs);
}

FlowState state_after(std::unique_ptr<Backend> backend, const Scenario& scenario, int steps) {
  Simulation simulation(*backend, scenario);
  for (int step = 0; step < steps; ++step) simulation.step();
  return simulation.state();
}

void project_initial_velocity(Backend& backend, Simulation& simulation) {
  for (int axis = 0; axis < simulation.scenario().dimensions; ++axis) {
    const auto component = [&](int copy) { return simulation.plan().flow(copy).velocity.components[axis].field; };
    backend.upload(component(1), backend.download(component(0)));
  }
  simulation.project();
}

std::vector<double> staggered_divergence(const Scenario& scenario, const FlowState& state) {
  return tabulate(scenario.cells, [&](const Int3& cell) {
    double outflow = 0;
    for (int axis = 0; axis < scenario.dimensions; ++axis) {
      const HostField& component = state.at(kComponents[axis]);
      Int3 next = cell;
      ++next[axis];
      outflow += at(component, next) - at(component, cell);
    }
    return outflow;
  });
}

double centroid(const HostField& field, int axis) {
  return sum(tabulate(field.extent, [&](const Int3& cell) { return (cell[axis] + 0.5) * at(field, cell); })) /
         sum(field.values);
}

double norm(const std::vector<double>& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

}  // namespace plumebench::test
