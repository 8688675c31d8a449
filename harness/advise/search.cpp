#include "harness/advise/search.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace plumebench::harness {
namespace {

constexpr int kRunnersUp = 3;
/// A round size can be faster than an odd one that has this many times fewer cells.
constexpr double kRoundSizeGain = 1.25;

/// The last value from `low` to before `high` that passes, given that `low` does and that passes come first.
template <class Passes>
int last_passing(int low, int high, const Passes& passes) {
  while (high - low > 1) {
    const int middle = low + (high - low) / 2;
    (passes(middle) ? low : high) = middle;
  }
  return low;
}

class Search {
 public:
  Search(const SearchSpace& space, double budget_ms, Probe& probe)
      : space_(space), budget_ms_(budget_ms), probe_(probe), grids_(static_cast<int>(space.cells.size())) {}

  int run() {
    int left_out = 0;
    for (int ladder = 0; ladder < std::ssize(space_.rungs); ++ladder) {
      if (ladder > 0 && !probe_.has_tried(ladder) && !probe_.has_time()) {
        ++left_out;
      } else if (winners_.empty()) {
        consider(largest_fit(ladder, -1, space_.first_grid));
      } else if (const int best = winners_.front().grid; fit_on(best, ladder)) {
        consider(largest_fit(ladder, best, best));
      } else {
        losers_.push_back({best, ladder, 0});
      }
    }
    if (winners_.empty()) return left_out;
    look_past_odd_sizes();
    for (const Candidate& winner : winners_) {
      if (winner.grid == winners_.front().grid && (winner == winners_.front() || probe_.has_time())) ease_off(winner);
    }
    find_runners_up();
    return left_out;
  }

 private:
  bool is_fast(const Candidate& candidate) { return probe_.time_ms(candidate) <= budget_ms_; }

  /// The highest rung that is fast enough, if it is accurate too.
  std::optional<Candidate> fit_on(int grid, int ladder) {
    while (is_fast({grid, ladder, 0})) {
      // From below, in growing strides: the top rungs take long even to time.
      const auto fast = [&](int rung) { return is_fast({grid, ladder, rung}); };
      int low = 0;
      int high = 1;
      while (high < space_.rungs[ladder] && fast(high)) {
        low = high;
        high = std::min(2 * high + 1, space_.rungs[ladder]);
      }
      const Candidate candidate{grid, ladder, last_passing(low, high, fast)};
      const bool accurate = probe_.is_accurate(candidate);
      if (is_fast(candidate)) return accurate ? std::optional(candidate) : std::nullopt;
    }
    return std::nullopt;
  }

  /// For the lowest rung, or -1. Each guess takes the time to be in proportion to the cells.
  int largest_fast_grid(int ladder, int grid) {
    int low = -1;
    for (int high = grids_; high - low > 1;) {
      const double ms = probe_.time_ms({grid, ladder, 0});
      (ms <= budget_ms_ ? low : high) = grid;
      const auto affordable = std::ranges::upper_bound(space_.cells, space_.cells[grid] * budget_ms_ / ms);
      const int guess = std::isfinite(ms) ? static_cast<int>(affordable - space_.cells.begin()) - 1 : (low + high) / 2;
      grid = std::max(low + 1, std::min(guess, high - 1));
    }
    return low;
  }

  /// Down from the largest grid that is fast enough, in growing strides. `known` is a grid that fits, or -1.
  std::optional<Candidate> largest_fit(int ladder, int known, int first_guess) {
    const auto fits = [&](int grid) { return grid == known || fit_on(grid, ladder).has_value(); };
    int grid = std::max(largest_fast_grid(ladder, first_guess), known);
    // Too inaccurate there, and at its best too: the ladder is at its precision's floor.
    if (known < 0 && grid >= 0 && !fits(grid) && !probe_.is_accurate({0, ladder, space_.rungs[ladder] - 1})) return {};
    int missed = grid + 1;
    for (int stride = 1; grid >= 0 && !fits(grid); stride *= 2) {
      missed = grid;
      grid = grid == 0 ? -1 : std::max({grid - stride, known, 0});
    }
    return grid < 0 ? std::nullopt : fit_on(last_passing(grid, missed, fits), ladder);
  }

  void consider(const std::optional<Candidate>& fit) {
    if (!fit) return;
    winners_.insert(std::ranges::upper_bound(winners_, fit->grid, std::greater{}, &Candidate::grid), *fit);
  }

  void look_past_odd_sizes() {
    const auto [best, ladder, rung] = winners_.front();
    for (int grid = best + 2; grid < grids_ && space_.cells[grid] <= kRoundSizeGain * space_.cells[best + 1]; ++grid) {
      const double least_ms = probe_.time_ms({best + 1, ladder, rung}) * space_.cells[grid] / space_.cells[best + 1];
      if (least_ms / kRoundSizeGain > budget_ms_) return;
      if (const auto fit = fit_on(grid, ladder)) winners_.front() = *fit;
    }
  }

  /// Finds the lowest rung that is still accurate, which leaves the most of the budget.
  void ease_off(const Candidate& fit) {
    last_passing(-1, fit.rung, [&](int rung) { return !probe_.is_accurate({fit.grid, fit.ladder, rung}); });
  }

  void find_runners_up() {
    const auto ms_per_cell = [&](const Candidate& loser) { return probe_.time_ms(loser) / space_.cells[loser.grid]; };
    // Those that lost by time alone come first: the others would need many errors to place.
    std::ranges::sort(losers_, {},
                      [&](const Candidate& loser) { return std::pair(is_fast(loser), ms_per_cell(loser)); });
    for (const Candidate& loser : losers_) {
      if (std::ssize(winners_) > kRunnersUp || !probe_.has_time()) return;
      consider(largest_fit(loser.ladder, -1, loser.grid));
    }
  }

  const SearchSpace& space_;
  double budget_ms_;
  Probe& probe_;
  int grids_;
  /// Each ladder's largest fit, as far as it is known, the largest first.
  std::vector<Candidate> winners_;
  /// The lowest rung of each other ladder, on the grid where it lost.
  std::vector<Candidate> losers_;
};

}  // namespace

int search(const SearchSpace& space, double budget_ms, Probe& probe) { return Search(space, budget_ms, probe).run(); }

}  // namespace plumebench::harness
