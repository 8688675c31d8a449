// Small scenarios and linear systems to test with.
#pragma once

#include <functional>
#include <string_view>

#include "solvers/level.hpp"
#include "solvers/scenario.hpp"

namespace plumebench::test {

inline constexpr std::array kComponents = {"u", "v", "w"};

constexpr SolverChoice fixed(Method method, int count) { return {.method = method, .count = count}; }
constexpr SolverChoice until(Method method, double tolerance) { return {.method = method, .tolerance = tolerance}; }
/// Multigrid that coarsens down to a few cells.
constexpr SolverChoice deep(SolverChoice choice) {
  choice.direct_budget = 16;
  return choice;
}

/// Still fluid with cell size and dt 1, in 2D if `cells[2]` is 0. `sides` has a letter for each side from left to
/// front: `w` a free-slip wall, `n` no-slip, `o` open, `i` inflow, `p` periodic. Those left out are `w`.
Scenario still_box(Int3 cells, std::string_view sides = "");

/// The same box with everything going on but diffusion: a swirling flow of a few cells a step, smoke, heat, an
/// emitter, all forces and decays, moving walls and warm inflow.
Scenario busy_box(const Int3& cells, std::string_view sides = "", Layout layout = Layout::staggered);

void add_diffusion(Scenario& scenario, const SolverChoice& solver);
/// One emitter of each kind, overlapping each other and the sides, with dyes.
void add_all_emitters(Scenario& scenario);

/// The pressure's operator in such a box.
Operator pressure_operator(const Int3& cells, std::string_view sides = "");

std::vector<double> tabulate(const Int3& extent, const std::function<double(const Int3&)>& value);
/// Sets an initial field from its value at each sample's position, in cells from the box's corner.
void set_initial(Scenario& scenario, const std::string& name, const std::function<double(const Vec3&)>& value);

/// Uniform in [-1, 1].
std::vector<double> noise(std::size_t count, unsigned seed);
/// Noise that the operator can solve for.
std::vector<double> noise_rhs(const Operator& op, unsigned seed = 1);

/// Infinite if a value is not finite or the sizes differ, so that neither passes a bound.
double largest_difference(const std::vector<double>& a, const std::vector<double>& b);
double largest(const std::vector<double>& values);
double sum(const std::vector<double>& values);
std::vector<double> without_mean(std::vector<double> values);

std::string describe(const Scenario& scenario);
std::string describe(const Operator& op, const SolverChoice& choice, Precision precision);

}  // namespace plumebench::test
