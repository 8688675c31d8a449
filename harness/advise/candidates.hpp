// The cases among which `advise` chooses.
#pragma once

#include "harness/advise/search.hpp"
#include "harness/cases/devices.hpp"
#include "harness/cases/sweep.hpp"

namespace plumebench::harness {

class Candidates {
 public:
  /// Fills in the grids, solvers, precisions and back ends that `axes` leaves open. Throws InputError or Unsupported.
  Candidates(const std::string& scenario, Axes axes, const Devices& devices);

  [[nodiscard]] const SearchSpace& space() const { return space_; }
  [[nodiscard]] Case at(const Candidate& candidate) const;

 private:
  void add_grids(const Scenario& scenario, std::vector<GridChoice> grids);

  /// On the scenario's own grid.
  std::vector<std::vector<Case>> ladders_;
  std::vector<GridChoice> grids_;
  SearchSpace space_;
};

}  // namespace plumebench::harness
