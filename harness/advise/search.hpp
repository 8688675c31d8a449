// The search for the largest grid that fits, on plain numbers.
//
// A ladder is one choice of everything but the grid and the solver's effort; each of its rungs is slower and more
// accurate than the last. The first ladder finds its largest grid. Every other is then tried on the best grid so far,
// and most lose there by one timing. Times are cheap to take and errors are not, so an error is asked for only on the
// highest rung that is fast enough.
#pragma once

#include <compare>
#include <vector>

namespace plumebench::harness {

struct Candidate {
  int grid = 0;
  int ladder = 0;
  int rung = 0;

  auto operator<=>(const Candidate&) const = default;
};

struct SearchSpace {
  /// Of each grid, increasing.
  std::vector<double> cells;
  /// Of each ladder, the most promising first.
  std::vector<int> rungs;
  int first_grid = 0;
};

/// The search asks for the same figure many times, so answers must be remembered.
class Probe {
 public:
  virtual ~Probe() = default;
  /// Infinite if it cannot be run.
  virtual double time_ms(const Candidate& candidate) = 0;
  /// May revise the candidate's time.
  virtual bool is_accurate(const Candidate& candidate) = 0;
  /// Whether there is time for work that the answer does not depend on, or for a ladder that has not been tried.
  virtual bool has_time() = 0;
  virtual bool has_tried(int ladder) = 0;
};

/// Makes the probe measure the best candidate and some runners-up. Gives the number of ladders left out for lack of
/// time.
int search(const SearchSpace& space, double budget_ms, Probe& probe);

}  // namespace plumebench::harness
