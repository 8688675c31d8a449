// Made-up records, with no more keys than a reader needs.
#pragma once

#include "harness/record/json.hpp"

namespace plumebench::test {

using harness::Json;

/// Five samples within 0.2% of `ms`.
std::vector<double> around(double ms);

Json ok_case(const std::string& id, const std::vector<double>& samples);
Json case_with_status(const std::string& id, const std::string& status);

/// Its date and its commit, "c<day>", follow `day`.
Json record_of(const std::vector<Json>& cases, int day = 0, const std::string& card = "Card A");

}  // namespace plumebench::test
