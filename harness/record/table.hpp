// A record as text for a terminal.
#pragma once

#include "harness/record/record.hpp"

namespace plumebench::harness {

/// One paragraph for each back end: its device and ceilings, or why it is missing.
std::string format_devices(const Json& record);

/// A few words on a case that has been checked, and has its first sample.
std::string first_result(const Json& c);

/// Each time beside its errors, with a column for each axis that varies, then the notes and any stages.
std::string format_cases(const Json& record);

}  // namespace plumebench::harness
