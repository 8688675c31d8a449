#include "harness/measure/health.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solvers/host_values.hpp"

namespace plumebench::harness {
namespace {

/// A flow that crosses its whole domain this many times in a step has blown up, though fp64 may still hold it.
constexpr double kMostCrossings = 100;

/// The number of values if there is none.
template <class Test>
std::size_t first_index(std::size_t count, const Test& test) {
  std::size_t first = count;
#pragma omp parallel for reduction(min : first) if (count >= kParallelValues)
  for (std::size_t index = 0; index < count; ++index) {
    if (test(index)) first = std::min(first, index);
  }
  return first;
}

std::string describe(std::string_view name, std::span<const double> values, const Grid& grid, std::size_t index) {
  const Int3 cell = cell_at(grid.cells, index);
  return fmt::format("{} is {:.9g} at cell ({})", name, std::isnan(values[index]) ? std::nan("") : values[index],
                     fmt::join(cell.begin(), cell.begin() + grid.dimensions, ", "));
}

bool is_velocity(std::string_view name) { return name == "u" || name == "v" || name == "w"; }

}  // namespace

void require_finite(std::string_view when, std::string_view name, std::span<const double> values, const Grid& grid) {
  const std::size_t bad = first_index(values.size(), [&](std::size_t i) { return !std::isfinite(values[i]); });
  if (bad < values.size()) throw CheckFailed(fmt::format("{}: {}", when, describe(name, values, grid, bad)));
}

void require_healthy(const Scenario& scenario, const FlowState& flow, int step) {
  const double fastest = kMostCrossings * std::ranges::max(scenario.cells) * scenario.cell_size / scenario.dt;
  for (const auto& [name, field] : flow) {
    const Grid grid{scenario.dimensions, field.extent};
    const std::vector<double>& values = field.values;
    require_finite(fmt::format("step {}", step), name, values, grid);
    if (!is_velocity(name)) continue;
    const std::size_t bad = first_index(values.size(), [&](std::size_t i) { return std::abs(values[i]) > fastest; });
    if (bad < values.size()) {
      throw CheckFailed(fmt::format("step {}: the flow blew up: {}, which crosses the domain over {} times a step",
                                    step, describe(name, values, grid, bad), kMostCrossings));
    }
  }
}

void require_same(std::string_view what, std::string_view name, std::span<const double> got,
                  std::span<const double> expected, const Grid& grid) {
  // The same kernels on the same inputs. The allowance covers only a change of units on the way to the host and back.
  const double allowed = 1e-6 * largest_magnitude(expected);
  const std::size_t bad =
      first_index(got.size(), [&](std::size_t i) { return !(std::abs(got[i] - expected[i]) <= allowed); });
  if (bad < got.size()) {
    throw CheckFailed(fmt::format("{}: {}, not {:.9g}", what, describe(name, got, grid, bad), expected[bad]));
  }
}

double largest_cfl(const Scenario& scenario, const FlowState& flow) {
  double fastest = 0;
  for (const auto& [name, field] : flow) {
    if (is_velocity(name)) fastest = std::max(fastest, largest_magnitude(field.values));
  }
  return fastest * scenario.dt / scenario.cell_size;
}

Progress pressure_totals(Backend& backend, const Simulation& simulation) {
  Progress totals = simulation.pressure_progress();
  if (const LinearSolver* solver = simulation.plan().midpoint_solver()) {
    const Progress midpoint = solver->progress(backend);
    totals.solves += midpoint.solves;
    totals.total_iterations += midpoint.total_iterations;
    totals.stalled_solves += midpoint.stalled_solves;
    totals.diverged_solves += midpoint.diverged_solves;
  }
  return totals;
}

FlowState advance(Simulation& simulation, const FlowState& start, int first_step, int last_step,
                  const std::function<void(int)>& report, const std::function<void(int)>& watch) {
  std::string failure;
  const auto run = [&](const FlowState& from, int from_step, int to_step) {
    constexpr int kStepsPerReport = 16;
    simulation.set_state(from, from_step);
    while (simulation.step_index() < to_step) {
      simulation.step();
      if (watch && failure.empty() && simulation.step_index() < to_step) watch(simulation.step_index());
      if ((simulation.step_index() - from_step) % kStepsPerReport != 0) continue;
      report(simulation.step_index());
      if (simulation.pressure_progress().outcome == Outcome::diverged) break;
    }
    FlowState flow = simulation.state();
    require_healthy(simulation.scenario(), flow, simulation.step_index());
    if (to_step > from_step && simulation.pressure_progress().outcome == Outcome::diverged) {
      throw CheckFailed(fmt::format("step {}: the pressure solve diverged", simulation.step_index()));
    }
    return flow;
  };

  try {
    return run(start, first_step, last_step);
  } catch (const CheckFailed& error) {
    failure = error.what();
  }
  FlowState good = start;
  for (int good_step = first_step, bad_step = simulation.step_index(); bad_step - good_step > 1;) {
    const int middle = good_step + (bad_step - good_step) / 2;
    try {
      good = run(good, good_step, middle);
      good_step = middle;
    } catch (const CheckFailed& error) {
      failure = error.what();
      bad_step = simulation.step_index();
    }
  }
  throw CheckFailed(failure);
}

}  // namespace plumebench::harness
