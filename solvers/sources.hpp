// Turns a scenario's emitters into the rows that an Emit pass reads.
#pragma once

#include "solvers/flow_passes.hpp"
#include "solvers/scenario.hpp"

namespace plumebench {

/// The table for one step, with an amount for each of `scalars`, which are told apart by name.
std::vector<double> source_rows(const Scenario& scenario, const std::vector<Field>& scalars, int step);

/// Indices [begin, end) of all the samples that any emitter ever covers. The box is never empty.
std::pair<Int3, Int3> source_bounds(const Scenario& scenario);

}  // namespace plumebench
