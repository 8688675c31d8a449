#include "harness/cases/suite.hpp"

#include <algorithm>

#include "harness/cases/sweep.hpp"

namespace plumebench::harness {

std::vector<Case> suite_cases(const std::vector<Api>& backends) {
  using enum Precision;
  const auto axes = [&](std::vector<GridChoice> grids, std::string_view solvers, std::vector<Precision> precisions) {
    Axes result{.backends = backends, .precisions = std::move(precisions), .grids = std::move(grids)};
    for (const std::string& solver : listed_values(solvers)) result.solvers.push_back(parse_solver(solver));
    return result;
  };
  std::vector<Case> cases;
  // From bound by launches to bound by memory.
  for (const std::vector<Case>& part : {
           step_cases({"dye"}, axes({{256}}, "jacobi:20", {fp16})),
           step_cases({"plume2d"}, axes({{1024}}, "multigrid:1e-3", {fp32})),
           step_cases({"plume"}, axes({{64}, {128}, {256}}, "multigrid:1e-3", {mixed, fp32})),
           solve_cases({}, {}, axes({{64, 64, 64}, {1024, 1024}, {256, 256, 256}}, "multigrid:1e-4", {fp32})),
           solve_cases({}, {}, axes({{256, 256, 256}}, "jacobi:40", {fp16, fp32})),
           solve_cases({}, {}, axes({{4096, 4096}}, "jacobi:40,gauss-seidel:40", {fp32})),
       }) {
    std::ranges::copy(part, std::back_inserter(cases));
  }
  return cases;
}

}  // namespace plumebench::harness
