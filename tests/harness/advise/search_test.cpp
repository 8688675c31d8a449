// The search against an exhaustive sweep, on seeded models of a GPU.
#include "harness/advise/search.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

namespace plumebench::test {
namespace {

using namespace harness;

constexpr int kLadders = 24;
constexpr int kRungs = 8;

int size_of(int grid) { return 8 + 4 * grid; }

/// Half of its ladders are like multigrid. The others are like relaxation, whose error grows with the grid.
class Model final : public Probe {
 public:
  Model(unsigned seed, double max_error, double odd_size_cost) : max_error_(max_error), odd_size_cost_(odd_size_cost) {
    std::mt19937 random(seed);
    const auto around = [&](double value, double factor) {
      return value * std::pow(factor, std::uniform_real_distribution(-1.0, 1.0)(random));
    };
    for (int ladder = 0; ladder < kLadders; ++ladder) {
      ladders_.push_back({around(0.03, 3), around(7e-8, 1.5), around(1e-8, 2), around(1, 4), around(3e-5, 20)});
      space.rungs.push_back(kRungs);
    }
    for (int grid = 0; size_of(grid) <= 1024; ++grid) space.cells.push_back(std::pow(size_of(grid), 3));
    space.first_grid = 14;
  }

  double time_ms(const Candidate& c) override {
    timed.insert(c);
    return true_ms(c);
  }
  bool is_accurate(const Candidate& c) override {
    judged.insert(c);
    return true_error(c) <= max_error_;
  }
  bool has_time() override { return patient; }
  bool has_tried(int /*ladder*/) override { return false; }

  /// 0 if none fits.
  template <class Candidates>
  [[nodiscard]] int largest_size(const Candidates& candidates, double budget_ms) const {
    int largest = 0;
    for (const Candidate& c : candidates) {
      if (true_ms(c) <= budget_ms && true_error(c) <= max_error_) largest = std::max(largest, size_of(c.grid));
    }
    return largest;
  }

  [[nodiscard]] std::vector<Candidate> everything() const {
    std::vector<Candidate> all(space.cells.size() * kLadders * kRungs);
    for (int index = 0; index < std::ssize(all); ++index) {
      all[index] = {index / kRungs / kLadders, index / kRungs % kLadders, index % kRungs};
    }
    return all;
  }

  SearchSpace space;
  std::set<Candidate> timed;
  std::set<Candidate> judged;
  bool patient = true;

 private:
  struct Ladder {
    double launch_ms, step_ms_per_cell, rung_ms_per_cell, error_factor, error_floor;
  };

  static bool is_multigrid(const Candidate& c) { return c.ladder < kLadders / 2; }

  [[nodiscard]] double true_ms(const Candidate& c) const {
    const Ladder& ladder = ladders_[c.ladder];
    const double effort = is_multigrid(c) ? 3.0 * (c.rung + 1) : std::exp2(c.rung);
    const double padding = size_of(c.grid) % 32 == 0 ? 1 : odd_size_cost_;
    return ladder.launch_ms * (1 + effort / 4) +
           space.cells[c.grid] * padding * (ladder.step_ms_per_cell + effort * ladder.rung_ms_per_cell);
  }

  [[nodiscard]] double true_error(const Candidate& c) const {
    const Ladder& ladder = ladders_[c.ladder];
    const double error = is_multigrid(c) ? 1e-3 * std::pow(0.07, c.rung) : 1e-4 * size_of(c.grid) / std::exp2(c.rung);
    return std::max(error * ladder.error_factor, ladder.error_floor);
  }

  double max_error_;
  double odd_size_cost_;
  std::vector<Ladder> ladders_;
};

template <class Check>
void for_many_questions(double odd_size_cost, const Check& check) {
  unsigned seed = 0;
  for (const double budget_ms : {0.01, 0.1, 0.5, 2.0, 16.0, 1e6}) {
    for (const double max_error : {1e-2, 1e-3, 1e-4, 1e-5, 1e-9}) {
      for (int repeat = 0; repeat < 4; ++repeat) {
        Model model(++seed, max_error, odd_size_cost);
        SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << budget_ms << " ms, error " << max_error);
        EXPECT_EQ(search(model.space, budget_ms, model), 0);
        check(model, model.largest_size(model.judged, budget_ms), model.largest_size(model.everything(), budget_ms));
      }
    }
  }
}

TEST(Search, FindsWhatAnExhaustiveSweepFindsForAHundredthOfTheWork) {
  for_many_questions(1, [](const Model& model, int found, int best) {
    EXPECT_EQ(found, best);
    if (best > 0) {
      EXPECT_LT(model.timed.size(), model.everything().size() / 100);
    }
  });
}

TEST(Search, ComesWithinFivePercentOrOneGridWhenOddSizesAreSlower) {
  for_many_questions(
      1.2, [](const Model& /*model*/, int found, int best) { EXPECT_GE(found, std::min(0.95 * best, best - 4.0)); });
}

TEST(Search, OutOfTimeItStillFinishesTheFirstLadderAndCountsTheRest) {
  Model model(1, 1e-2, 1);
  model.patient = false;
  EXPECT_EQ(search(model.space, 2, model), kLadders - 1);
  std::vector<Candidate> first = model.everything();
  std::erase_if(first, [](const Candidate& c) { return c.ladder > 0; });
  EXPECT_EQ(model.largest_size(model.judged, 2), model.largest_size(first, 2));
  EXPECT_GT(model.largest_size(first, 2), 200);
}

}  // namespace
}  // namespace plumebench::test
