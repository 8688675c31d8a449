// On made-up times, with no clock.
#include "harness/measure/timing.hpp"

#include <gmock/gmock.h>

namespace plumebench::test {
namespace {

using harness::time_batches;

TEST(Timing, BatchesLastAFewMillisecondsAndGiveTheTimeOfOne) {
  const harness::Timing timing = time_batches([](int count) { return 0.25 * count; }, {});
  EXPECT_EQ(timing.batch, 16);
  EXPECT_THAT(timing.raw, testing::AllOf(testing::SizeIs(15), testing::Each(testing::DoubleEq(0.25))));
}

TEST(Timing, WarmsUpUntilTheClockHasRisen) {
  double ms = 2;
  const auto speeding_up = [&](int count) { return count * (ms = std::max(1.0, ms * 0.96)); };
  EXPECT_THAT(time_batches(speeding_up, {}).raw, testing::Each(testing::DoubleEq(1)));
}

TEST(Timing, OneSlowBatchDoesNotMoveTheMedian) {
  int calls = 0;
  EXPECT_DOUBLE_EQ(time_batches([&](int) { return ++calls == 12 ? 500.0 : 5.0; }, {}).median, 5);
  EXPECT_GT(calls, 12);
}

TEST(Timing, SlowWorkAndADeadTimerEndSoon) {
  int calls = 0;
  time_batches([&](int) { return 5000.0 + ++calls; }, {});
  EXPECT_EQ(calls, 4);
  EXPECT_EQ(time_batches([](int) { return 0.0; }, {.largest_batch = 7}).batch, 7);
}

TEST(Timing, ThrottledBatchesAreTakenAgainABoundedNumberOfTimes) {
  const auto timed = [](const std::function<double(int)>& mhz) {
    int readings = 0;
    return time_batches([](int) { return 5.0; },
                        {.read_clock = [&] { return harness::ClockReading{mhz(readings++)}; }});
  };
  EXPECT_EQ(timed([](int) { return 1980; }).retries, 0);
  const harness::Timing once = timed([](int reading) { return reading == 7 ? 1400 : 1980; });
  EXPECT_EQ(once.retries, 1);
  EXPECT_EQ(judge_clock(once.clock), harness::ClockState::steady);
  const harness::Timing always = timed([](int reading) { return reading % 15 > 7 ? 1400 : 1980; });
  EXPECT_EQ(always.retries, 2);
  EXPECT_EQ(judge_clock(always.clock), harness::ClockState::throttled);
}

TEST(Timing, AnErrorInATimedBatchReachesTheCaller) {
  int calls = 0;
  EXPECT_THROW(time_batches([&](int) { return ++calls < 3 ? 5000.0 : throw DeviceError("lost"); }, {}), DeviceError);
}

}  // namespace
}  // namespace plumebench::test
