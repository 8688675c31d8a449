// The true residual of a solve, from the operator's definition and not from the solvers' tables.
#pragma once

#include "solvers/pressure_problem.hpp"

namespace plumebench::reference {

/// Removes the mean if the operator is singular, and returns what it removed.
double make_compatible(const Operator& op, std::vector<double>& rhs);

/// `|b - A x| / |b|` in the 2-norm, with `b` made compatible. It is 0 when both norms are.
double true_residual(SolvedSystem system);

}  // namespace plumebench::reference
