#include "tests/harness/trends/records.hpp"

#include <fmt/chrono.h>

#include "harness/statistics/samples.hpp"

namespace plumebench::test {

std::vector<double> around(double ms) { return {ms, 0.998 * ms, 1.001 * ms, 0.999 * ms, 1.002 * ms}; }

Json ok_case(const std::string& id, const std::vector<double>& samples) {
  return {{"id", id},
          {"backend", "cuda"},
          {"status", "ok"},
          {"time_ms", {{"median", samples.empty() ? 1 : harness::median_of(samples)}, {"samples", samples}}},
          {"iterations", 3},
          {"launches", 40},
          {"bytes", 1000000},
          {"residual", 3e-5},
          {"error", {{"kernel", 2e-7}, {"projection", 4e-5}}}};
}

Json case_with_status(const std::string& id, const std::string& status) {
  return {{"id", id}, {"backend", "cuda"}, {"status", status}, {"reason", "planted"}};
}

Json record_of(const std::vector<Json>& cases, int day, const std::string& card) {
  return {{"format", 1},
          {"machine",
           {{"date", fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time_t{86400} * day))},
            {"commit", fmt::format("c{}", day)},
            {"devices", {{"cuda", {{"name", card}, {"api", "CUDA 13"}, {"software", false}}}}}}},
          {"cases", cases}};
}

}  // namespace plumebench::test
