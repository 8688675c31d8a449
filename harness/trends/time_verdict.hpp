// Whether one case has become slower.
#pragma once

#include "harness/trends/compare.hpp"

namespace plumebench::harness {

/// Of a case that is ok in both records, and is one of `tests` whose times are judged together.
/// If the verdict is `inconclusive`, `remark` says what would settle it.
MetricChange judge_time(const Json& before, const Json& after, double threshold, std::size_t tests,
                        std::string& remark);

}  // namespace plumebench::harness
