// Runs one pass on a back end and on the reference, from the same inputs, and judges what it wrote.
#pragma once

#include "harness/check/gate.hpp"
#include "harness/check/mirror.hpp"

namespace plumebench::harness {

enum class State { rough, flow };

/// The inputs are what the back end holds. Adds the findings to `result`.
void judge_pass(Backend& backend, Mirror& mirror, const Pass& pass, const Launch& launch, State state,
                const GateOptions& options, GateResult& result);

}  // namespace plumebench::harness
