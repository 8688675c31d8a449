// Where a step or a solve goes: launches, bytes and time by pass and level.
#pragma once

#include "harness/measure/timing.hpp"

namespace plumebench::harness {

/// Of a field on a GPU, without padding, or in the reference.
std::size_t stored_bytes(const Field& field, bool fp64);

/// Of `program` as it last ran on `backend`. A pass counts each field that it reads or writes once.
/// With a `plan`, each distinct pass is also repeated on its own, which leaves the fields meaningless.
std::vector<Stage> stages_of(Backend& backend, const Program& program, bool fp64,
                             const std::optional<TimingPlan>& plan);

}  // namespace plumebench::harness
