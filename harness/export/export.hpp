// A record, from read_record, in other tools' formats. A case that is not ok never has a time in any of them.
#pragma once

#include "harness/record/json.hpp"

namespace plumebench::harness {

// For tools that track times. They leave out what is not ok, and throw InputError if that is everything.
std::string as_google_benchmark(const Json& record);
std::string as_bencher(const Json& record);
std::string as_github_action_benchmark(const Json& record);

// These list every case.
std::string as_junit(const Json& record);
std::string as_csv(const Json& record);
std::string as_markdown(const Json& record);

}  // namespace plumebench::harness
