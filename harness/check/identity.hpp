// Which passes do the same work, so that checking one checks them all.
#pragma once

#include <vector>

#include "solvers/program.hpp"

namespace plumebench::harness {

/// The kind, parameters, tables, optional parts and shapes of fields, but not which buffers those are: repeats and
/// ping-pong twins have equal identities.
using Identity = std::vector<double>;

/// Empty for a kind of pass whose parameters are not listed. Each pass of that kind is checked.
Identity identity_of(const Pass& pass);

}  // namespace plumebench::harness
