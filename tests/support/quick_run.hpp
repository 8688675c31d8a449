// What a software renderer runs unless PLUMEBENCH_FULL_TESTS=1. It takes up to seconds to compile one shader, and each
// combination of options is a shader of its own.
#pragma once

#include "tests/support/backends.hpp"

namespace plumebench::test {

/// Whether the quick run has this test on this GLSL variant. It has every test on at least one.
bool is_in_quick_run(const testing::TestInfo& test, Variant variant);

/// Trades the speed of llvmpipe's code for that of its compiler, unless GALLIVM_PERF is set, if only to nothing. Call
/// it before the first context. A card ignores it.
void make_llvmpipe_compile_quickly();

}  // namespace plumebench::test
