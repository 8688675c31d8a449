// The fixed set of cases by which hardware is compared.
#pragma once

#include "harness/cases/case.hpp"

namespace plumebench::harness {

/// Goes up whenever a case is added, removed or changed.
constexpr int kSuiteVersion = 1;

/// On a CPU or a software renderer, larger cases would take hours.
constexpr std::size_t kMostSuiteCellsWithoutGpu = std::size_t{1} << 18;

std::vector<Case> suite_cases(const std::vector<Api>& backends);

}  // namespace plumebench::harness
