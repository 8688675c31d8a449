// Joining shards, or any records of one build on one kind of hardware.
#pragma once

#include "harness/record/json.hpp"

namespace plumebench::harness {

/// Adds `other` to `record`, whose `planned` then lists every case that either of them has or plans.
/// A case that is ok takes the place of one that is not. Throws InputError if the two do not belong together.
void merge_into(Json& record, const Json& other);

/// With the machine of `first`, and no cases.
Json empty_like(const Json& first);

}  // namespace plumebench::harness
