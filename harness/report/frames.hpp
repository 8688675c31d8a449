// Pictures for the report, from the fields that `run --dump` wrote.
#pragma once

#include <filesystem>
#include <span>

#include "harness/record/json.hpp"

namespace plumebench::harness {

/// Gives a `frame` to each case whose dump is in `folder` beside that of an fp64 case from the same start: its picture,
/// and its difference from the most accurate such case. Throws InputError if there is none.
void add_frames(std::span<Json> records, const std::filesystem::path& folder);

}  // namespace plumebench::harness
