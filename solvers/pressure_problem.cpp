#include "solvers/pressure_problem.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/host_values.hpp"

namespace plumebench {
namespace {

/// With `|rhs| < 2`, the solution stays under `longest^2` and N sweeps stay under N. Scale that bound to fit fp16.
double rhs_scale_for(const Operator& op, const SolverChoice& choice) {
  const double longest = std::ranges::max(op.grid.cells);
  double bound = longest * longest * (op.solids ? 16 : 1);  // solids make ways longer and narrower
  const bool local = choice.method == Method::jacobi || choice.method == Method::gauss_seidel;
  if (local && choice.count > 0) bound = std::min<double>(bound, choice.count);
  return power_of_two_below(16384 / bound);
}

}  // namespace

double power_of_two_below(double value) { return std::ldexp(1.0, std::ilogb(value)); }

std::vector<double> download_scaled(Backend& backend, const Field& field, double unit) {
  std::vector<double> values = backend.download(field);
  multiply(values, unit);
  return values;
}

PressureProblem::PressureProblem(Backend& backend, const Operator& op, const SolverChoice& choice, Precision precision)
    : backend_(backend),
      solver_(fields_, op, choice),
      solve_fields_{.rhs = fields_.add("divergence", op.grid.cells, solver_format(precision)),
                    .rhs_scale = rhs_scale_for(op, choice),
                    .x = fields_.add("pressure", op.grid.cells, solver_format(precision)),
                    .spare = fields_.add("pressure", op.grid.cells, solver_format(precision))} {
  backend.load(fields_);
  solver_.write(backend, program_, solve_fields_);
  launch_ = backend.prepare_program(program_);
}

void PressureProblem::set_rhs(std::span<const double> rhs) {
  const double largest = largest_magnitude(rhs);
  rhs_unit_ = std::isnormal(largest) ? power_of_two_below(largest) : 1;
  std::vector<double> stored = copy_of(rhs);
  multiply(stored, 1 / rhs_unit_);
  backend_.upload(solve_fields_.rhs, stored);
}

SolvedSystem PressureProblem::result() const {
  return {solver_.op(), download_scaled(backend_, solve_fields_.rhs, rhs_unit_),
          download_scaled(backend_, solve_fields_.x, rhs_unit_ / solve_fields_.rhs_scale)};
}

}  // namespace plumebench
