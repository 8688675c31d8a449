// How this program was built. The definitions are generated, by harness/record/build_info.cmake.
#pragma once

namespace plumebench::harness::build {

/// Ends in "-dirty" if the working tree had changes, and is "unknown" outside a git checkout.
extern const char* const kCommit;
extern const char* const kCompiler;
extern const char* const kFlags;

}  // namespace plumebench::harness::build
