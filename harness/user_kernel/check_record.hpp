// What `check` finds, as cases of a record and as a table.
#pragma once

#include "harness/record/record.hpp"
#include "harness/user_kernel/job.hpp"

namespace plumebench::harness::user {

/// `kernels` is "user", "plain" or "tuned". The id does not cover the source, so that `compare` can follow its edits.
Json check_case(const std::string& file_name, const Job& job, const Int3& cells, const std::string& kernels,
                const Measurement& measurement, bool software);

/// Takes the times and figures from the user's cases, and gives them the reason.
void fail_user_cases(Json& record, const std::string& reason);

/// The conventions and parameters that the kernel is held to.
std::string describe(const Job& job);

std::string format_times(const Json& record);

}  // namespace plumebench::harness::user
