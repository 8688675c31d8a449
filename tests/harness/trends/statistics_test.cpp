// On plain numbers, with no clock.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "harness/statistics/clock.hpp"
#include "harness/statistics/samples.hpp"
#include "harness/statistics/steps.hpp"

namespace plumebench::test {
namespace {

using namespace harness;
using testing::IsEmpty;
using Values = std::vector<double>;

Values exponentials(Values logs) {
  for (double& value : logs) value = std::exp(value);
  return logs;
}

Values noisy(std::size_t count, double deviation, unsigned seed) {
  std::mt19937 generator(seed);
  std::normal_distribution normal(0.0, deviation);
  Values values(count);
  for (double& value : values) value = normal(generator);
  return values;
}

TEST(Samples, QuantilesInterpolate) {
  EXPECT_EQ(median_of({4, 1, 3, 2}), 2.5);
  EXPECT_EQ(quantile_of({7}, 0.95), 7);
  EXPECT_DOUBLE_EQ(quantile_of({0, 10, 20}, 0.95), 19);
}

// scipy.stats.ttest_ind(after, before, equal_var=False, trim=1/6)
TEST(Samples, TheTestAgreesWithScipy) {
  const Estimate change = difference_of(estimate_of(exponentials({0.1, 0.3, 0.2, 0.25, 0.9, 0.15, 0.22})),
                                        estimate_of(exponentials({0.5, 0.42, 0.61, 0.47})));
  EXPECT_NEAR(change.value / change.standard_error, 5.21103773504033, 1e-9);
  EXPECT_NEAR(change.margin(0.0016143361372313505 / 2), change.value, 1e-9);
}

TEST(Samples, TheIntervalHoldsTheTrueMedian95TimesIn100) {
  for (const std::size_t count : {3, 5, 10}) {
    int held = 0;
    for (unsigned seed = 0; seed < 2000; ++seed) {
      const auto [low, high] = median_interval(exponentials(noisy(count, 0.05, seed)));
      held += low <= 1 && 1 <= high ? 1 : 0;
    }
    EXPECT_NEAR(held, 1900, 35) << count;
  }
}

TEST(Samples, PrecisionNeedsThreeThatAgreeAndSurvivesOneOutlierInSix) {
  EXPECT_FALSE(is_precise(Values{1, 1}, 0.005));
  EXPECT_FALSE(is_precise(Values{0, 0, 0}, 0.005));
  EXPECT_TRUE(is_precise(Values{1, 1.001, 0.999}, 0.005));
  EXPECT_FALSE(is_precise(Values{1, 1.01, 0.99}, 0.005));
  EXPECT_TRUE(is_precise(Values{1, 1.001, 0.999, 1.3, 1, 1.002}, 0.005));
}

TEST(Clock, OnlyAFallUnderLoadIsThrottling) {
  using Trace = std::vector<ClockReading>;
  EXPECT_EQ(judge_clock(Trace{{1980}, {1965}, {1980}, {1980}}), ClockState::steady);
  EXPECT_EQ(judge_clock(Trace{{345, true}, {345, true}, {345, true}}), ClockState::steady);
  EXPECT_EQ(judge_clock(Trace{{1980}, {345, true}, {1980}}), ClockState::steady);
  EXPECT_EQ(judge_clock(Trace{{1980}, {1980}, {1410}, {1410}}), ClockState::throttled);
  EXPECT_EQ(judge_clock({}), ClockState::unknown);
}

std::vector<Jump> steps_of(const Values& series) { return steps_in(series, 0.03, noise_of(series)); }

TEST(Steps, AreFoundWhereTheyHappened) {
  int exact = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    Values series = noisy(60, 0.01, seed);
    for (std::size_t i = 20; i < 45; ++i) series[i] += 0.08;
    const std::vector<Jump> steps = steps_of(series);
    exact += steps.size() == 2 && steps[0].index == 20 && steps[1].index == 45 && steps[1].size < 0 ? 1 : 0;
  }
  EXPECT_GE(exact, 97);
  EXPECT_EQ(steps_of({0, 0, 0.1, 0.1}).at(0).index, 2);
  EXPECT_EQ(steps_of({0, 0, 0, 0, 0, 0, 0.1, 0.1, 0, 0, 0, 0, 0, 0}).size(), 2);
}

TEST(Steps, NoiseASpikeOrASlopeIsNone) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    EXPECT_THAT(steps_of(noisy(300, 0.05, seed)), IsEmpty()) << seed;
    Values spiked = noisy(20, 0.005, seed);
    spiked[seed] += 0.5;
    EXPECT_THAT(steps_of(spiked), IsEmpty()) << seed;
    Values slope = noisy(50, 0.002, seed);
    for (std::size_t i = 0; i < slope.size(); ++i) slope[i] += 0.001 * seed * i;
    EXPECT_THAT(steps_of(slope), IsEmpty()) << seed;
  }
  EXPECT_THAT(steps_of({}), IsEmpty());
}

}  // namespace
}  // namespace plumebench::test
