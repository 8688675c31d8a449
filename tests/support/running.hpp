// Solves and steps run to their end, and measures of what they leave.
#pragma once

#include <memory>

#include "solvers/simulation.hpp"
#include "tests/support/scenarios.hpp"

namespace plumebench::test {

struct Solved {
  Progress progress;
  std::vector<double> x;
  double residual = 0;  // relative, in fp64
};

Solved solve(PressureProblem& problem, const std::vector<double>& rhs);
Solved solve(std::unique_ptr<Backend> backend, const Operator& op, const SolverChoice& choice,
             const std::vector<double>& rhs, Precision precision = Precision::fp32);

FlowState state_after(std::unique_ptr<Backend> backend, const Scenario& scenario, int steps);

/// Takes a first step that is only a projection, of the scenario's initial velocity.
void project_initial_velocity(Backend& backend, Simulation& simulation);

inline double at(const HostField& field, const Int3& cell) { return field.values[flat_index(field.extent, cell)]; }

/// In each cell, of a staggered velocity, with cell size 1.
std::vector<double> staggered_divergence(const Scenario& scenario, const FlowState& state);

/// The mean position along an axis, in cells from the box's corner.
double centroid(const HostField& field, int axis);

double norm(const std::vector<double>& values);

}  // namespace plumebench::test
