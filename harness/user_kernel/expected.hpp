// What a right kernel makes of the inputs, and how far from that fp32 and the texture unit may take it.
#pragma once

#include "harness/user_kernel/inputs.hpp"

namespace plumebench::harness::user {

/// The stage's results in fp64, and the inputs that it leaves alone. NaN marks a sample that is left out: one that is
/// ill-conditioned, or with `Edges::skip` one that depends on the edge.
Arrays expected_results(const Task& task, const Inputs& inputs);

/// The error that is allowed in a result before it is stored.
double allowance(const Task& task, const Inputs& inputs, Quantity result);

}  // namespace plumebench::harness::user
