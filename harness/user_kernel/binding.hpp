// Fitting roles to the variables that a kernel declares. Everything here throws InputError.
#pragma once

#include "harness/user_kernel/job.hpp"

namespace plumebench::harness::user {

/// Empty for a GLSL name that is in the source and that the compiler dropped.
std::optional<std::size_t> find_variable(const std::string& name, const Interface& interface, const Source& source);

/// Gives each texture its one format, and so its channels.
void choose_formats(Job& job, const Assignments& formats, const Source& source);

/// Makes a variable and its slots agree: one formula fills a vector, and an array of scalars interleaves several
/// fields.
void fit_slots(Job& job, std::size_t index);

}  // namespace plumebench::harness::user
