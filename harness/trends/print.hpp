// Comparisons and trends, for people and for scripts.
#pragma once

#include "harness/record/document.hpp"
#include "harness/trends/compare.hpp"
#include "harness/trends/history.hpp"

namespace plumebench::harness {

void describe(const Comparison& comparison, Document& document);
Json to_json(const Comparison& comparison);

void describe(const std::vector<Trend>& trends, Document& document);
Json to_json(const std::vector<Trend>& trends);

}  // namespace plumebench::harness
