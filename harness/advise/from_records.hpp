// The cases of stored records that can answer a question to `advise`.
#pragma once

#include "harness/cases/sweep.hpp"
#include "harness/record/json.hpp"

namespace plumebench::harness {

/// The latest of each case of this scenario, within the values that `axes` lists. Unless it lists back ends, a GPU's
/// cases displace the CPU's. Throws InputError if there is none, or if the records are from different hardware.
std::vector<Json> cases_from_records(const std::vector<std::string>& paths, const ScenarioFile& file, const Axes& axes);

}  // namespace plumebench::harness
