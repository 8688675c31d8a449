#include "solvers/linear_solver.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solvers/spectral.hpp"

namespace plumebench {
namespace {

/// A check costs about as much as a sweep, and a decision stalls the queue.
constexpr int kSweepsPerCheck = 8;

/// Young's weight for the longest axis. Under two cells the formula has no meaning.
double sor_weight(const Grid& grid) {
  return 2 / (1 + std::sin(std::numbers::pi / std::max(std::ranges::max(grid.cells), 2)));
}

}  // namespace

LinearSolver::LinearSolver(FieldSet& fields, const Operator& op, const SolverChoice& choice)
    : op_(op), choice_(choice) {
  if (choice.method == Method::spectral) {
    waves_ = plan_spectral(fields, op);
    return;
  }
  const bool cycles = !is_relaxation(choice.method);
  if (!op.solids && choice.method != Method::mgpcg) {
    finest_ = make_level(fields, op, 0, cycles ? WallDivisor::diagonal : WallDivisor::own_value);
  } else if (cycles) {
    network_ = gradients_.emplace(fields, op, choice.direct_budget, choice.method == Method::mgpcg).network();
  } else {
    network_ = HostNetwork(op, choice.method).add_tables(fields, nullptr, nullptr);
  }
  add_sums(fields);
  if (cycles && !network_) multigrid_.emplace(fields, op, choice.direct_budget);
}

void LinearSolver::add_sums(FieldSet& fields) {
  residual_squares_ = fields.add_sum("residual norm");
  rhs_squares_ = fields.add_sum("rhs norm");
  if (gradients_) solution_squares_ = fields.add_sum("solution norm");
}

LinearSolver LinearSolver::twin(FieldSet& fields) const {
  LinearSolver solver = *this;
  solver.add_sums(fields);
  return solver;
}

void LinearSolver::write_network_iterations(const Backend& backend, Passes& passes, const Smooth& work, Iterate& x,
                                            int count) const {
  const NetworkSystem system{network_.value_or(Network{}), work.system.rhs, work.system.rhs_scale};
  const Field& squares = work.residual_squares;
  if (gradients_) {
    for (int done = 0; done < count; ++done) {
      gradients_->write_iteration(backend, passes, system, x,
                                  {work.rhs_squares, squares, squares ? solution_squares_ : Field{}});
    }
    return;
  }
  if (work.rhs_squares) passes.emplace_back(Descend{.system = system, .squares = work.rhs_squares});
  const bool jacobi = choice_.method == Method::jacobi;
  for (int pass = 0; pass < (jacobi ? count : 2 * count); ++pass) {
    passes.emplace_back(NetworkSweep{system, x.current(), x.spare(), jacobi ? kBothColours : pass % 2, work.weight});
    x.advance();
  }
  if (squares) passes.emplace_back(Descend{.system = system, .from = x.current(), .squares = squares});
}

void LinearSolver::write_iterations(const Backend& backend, Passes& passes, Smooth work, Iterate& x, int count) const {
  if (choice_.method == Method::sor) work.weight = sor_weight(op_.grid);
  if (network_) {
    write_network_iterations(backend, passes, work, x, count);
  } else if (multigrid_) {
    for (int cycle = 1; cycle <= count; ++cycle)
      multigrid_->write_cycle(backend, passes, work, x, cycle == choice_.count);
  } else if (choice_.method == Method::jacobi) {
    write_jacobi(backend, passes, work.system, x, count);
    if (work.residual_squares) passes.emplace_back(Measure{work.system, x.current(), work.residual_squares});
    if (work.rhs_squares) passes.emplace_back(Measure{work.system, {}, work.rhs_squares});
  } else {
    work.sweeps = count;
    write_smooth(backend, passes, work, x);
  }
}

/// The whole solve for a fixed count; otherwise what comes before the first check.
Passes LinearSolver::opening(const Backend& backend, const Smooth& work, Iterate& x) const {
  Passes passes;
  if (multigrid_) multigrid_->write_start(backend, passes, work, x);
  write_iterations(backend, passes, work, x, choice_.count > 0 ? choice_.count : stop_rule().first_iterations);
  return passes;
}

void LinearSolver::write(const Backend& backend, Program& program, const SolveFields& fields) const {
  if (waves_) {
    if (!backend.has_fourier_transforms()) throw Unsupported("spectral runs only in CUDA");
    program.emplace_back(Spectral{{{op_}, fields.rhs, fields.rhs_scale}, waves_, fields.x});
    return;
  }
  Smooth work{.system = {finest_, fields.rhs, fields.rhs_scale}};
  if (needs_reference()) {
    work.residual_squares = residual_squares_;
    if (!fields.reference_squares) work.rhs_squares = rhs_squares_;
  }

  // A zero guess may start in either buffer: take the one from which the expected solve ends in `x`.
  Smooth later = work;
  later.rhs_squares = {};
  Iterate trial(fields.x, fields.spare);
  Passes unused = opening(backend, work, trial);
  if (expected_bodies() > 0) write_iterations(backend, unused, later, trial, expected_bodies());
  Iterate x = trial.current() == fields.x ? Iterate(fields.x, fields.spare) : Iterate(fields.spare, fields.x);
  const Passes passes = opening(backend, work, x);
  program.insert(program.end(), passes.begin(), passes.end());
  if (choice_.count > 0) return;

  Loop loop{.rule = stop_rule(),
            .residual_squares = residual_squares_,
            .reference_squares = fields.reference_squares ? fields.reference_squares : rhs_squares_,
            .expected_bodies = expected_bodies(),
            .solution_squares = solution_squares_};
  // Rounding the solution leaves a residual of about 1.4 epsilons of it.
  loop.rule.floor = 4 * backend.stored_epsilon(fields.x.format);
  const Field start = x.current();
  write_iterations(backend, loop.body, later, x, loop.rule.iterations_per_check);
  if (x.current() != start) {
    write_iterations(backend, loop.mirrored_body, later, x, loop.rule.iterations_per_check);
    loop.swap_back = {Copy{fields.spare, fields.x}};
  }
  const auto changes_result = [&](const Pass& pass) {
    const std::array results = {fields.x, fields.spare, residual_squares_};
    const std::vector<Field> writes = access_of(pass).writes;
    return std::ranges::find_first_of(writes, results) != writes.end();
  };
  loop.preliminaries = std::ranges::find_if(loop.body, changes_result) - loop.body.begin();
  program.emplace_back(std::move(loop));
}

// Only a hint. The first smoothing leaves about a fifth of a rough residual, and all but solves a weak diffusion.
int LinearSolver::expected_bodies() const {
  if (is_relaxation(choice_.method) || choice_.count > 0 || op_.shift >= 8) return 0;
  constexpr double kEachCycle = 0.045;
  const double after_opening = gradients_ ? kEachCycle : 0.2;
  return static_cast<int>(
      std::clamp(std::ceil(std::log(choice_.tolerance / after_opening) / std::log(kEachCycle)), 0.0, 4.0));
}

StopRule LinearSolver::stop_rule() const {
  StopRule rule{.tolerance = choice_.tolerance, .max_iterations = max_iterations(choice_.method)};
  if (gradients_) {  // in a hard geometry the residual may rise or rest for many iterations
    rule.first_iterations = 1;
    rule.patience = 30;
    rule.progress = 0.9;
    return rule;
  }
  if (multigrid_) {
    rule.patience = 2;
    rule.progress = 0.8;
    return rule;
  }
  // Relaxation needs about N sweeps to carry anything across N cells, SOR's residual rises meanwhile, and Jacobi's
  // slowest mode gains only about 1/N in that time.
  const int longest = std::ranges::max(op_.grid.cells);
  rule.first_iterations = rule.iterations_per_check = kSweepsPerCheck;
  rule.patience = std::max(4 * longest, 64) / kSweepsPerCheck;
  rule.progress = 1 - 0.05 / longest;
  return rule;
}

Progress LinearSolver::progress(Backend& backend) const {
  if (waves_) return {.outcome = Outcome::fixed, .iterations = 1};
  if (choice_.count > 0) return {.outcome = Outcome::fixed, .iterations = choice_.count};
  return backend.progress(residual_squares_);
}

}  // namespace plumebench
