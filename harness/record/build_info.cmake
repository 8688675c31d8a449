# Run at every build, so that the commit is never stale. OUTPUT is touched only if it changes.
execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* OUTPUT_VARIABLE COMMIT
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(COMMIT STREQUAL "")
  set(COMMIT unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "harness/record/build_info.hpp"

namespace plumebench::harness::build {
const char* const kCommit = "@COMMIT@";
const char* const kCompiler = "@COMPILER@";
const char* const kFlags = R"flags(@FLAGS@)flags";
}
]])
