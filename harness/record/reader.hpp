// Reading stored records.
#pragma once

#include <filesystem>
#include <optional>

#include "harness/record/json.hpp"

namespace plumebench::harness {

constexpr int kRecordFormat = 1;
constexpr std::size_t kMaxRecordBytes = std::size_t{256} << 20;

/// Throws InputError, with the path and the cause, for a file that is truncated, foreign or of a newer format.
///
/// Every key that is there has the schema's type. These are sure to be there: `machine`, `cases`, each case's `status`
/// and distinct `id`, and if it is ok, `time_ms.median` and `time_ms.samples`. Unknown keys are kept.
Json read_record(const std::filesystem::path& path);

inline bool is_ok(const Json& c) { return member(c, "status") == "ok"; }

/// Such as "dt=0.1 steps=4".
std::string overrides_of(const Json& c);

/// From the median to the further end of its interval, if it has one.
std::optional<double> uncertainty_ms(const Json& c);

/// The card or CPU that a back end ran on. Times can be compared only if this is the same.
std::string hardware_of(const Json& record, const std::string& backend);

/// Such as "cuda: A against B", for each back end that ran cases in both records on different hardware; else empty.
std::string hardware_difference(const Json& a, const Json& b);

/// The same for the version, commit, compiler and flags.
std::string build_difference(const Json& a, const Json& b);

}  // namespace plumebench::harness
