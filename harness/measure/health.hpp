// Checks on results that need no reference. Each throws CheckFailed, naming the field and the cell.
#pragma once

#include <functional>
#include <span>

#include "harness/measure/measurement.hpp"
#include "solvers/simulation.hpp"

namespace plumebench::harness {

/// `when` begins the message, as in "step 12".
void require_finite(std::string_view when, std::string_view name, std::span<const double> values, const Grid& grid);

/// Finite, and not so fast that the flow has plainly blown up.
void require_healthy(const Scenario& scenario, const FlowState& flow, int step);

/// That two ways of running the same passes agree.
void require_same(std::string_view what, std::string_view name, std::span<const double> got,
                  std::span<const double> expected, const Grid& grid);

/// The most cells that any component of the velocity crosses in a step.
double largest_cfl(const Scenario& scenario, const FlowState& flow);

/// That of the latest pressure solve, with totals that also cover `reflection`'s solves at the midpoints.
Progress pressure_totals(Backend& backend, const Simulation& simulation);

/// Loads `start`, takes the steps from `first_step` to `last_step`, and gives the flow. If that is not healthy, the
/// first step at which it was not is found by replaying, so a healthy run pays for one check only.
/// `report` is told the step now and then. `watch` is told each step but the last, once, and may throw CheckFailed.
FlowState advance(Simulation& simulation, const FlowState& start, int first_step, int last_step,
                  const std::function<void(int)>& report, const std::function<void(int)>& watch = {});

}  // namespace plumebench::harness
