#include "harness/measure/timing.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>

namespace plumebench::harness {
namespace {

/// Keeps the repetitions and prints nothing. It reads only members that Google Benchmark 1.7 and 1.8 share.
class Collector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) milliseconds.push_back(1e3 * run.real_accumulated_time);
    }
  }

  std::vector<double> milliseconds;
};

std::vector<double> repetitions_of(const std::function<double()>& milliseconds, int repetitions) {
  std::exception_ptr failure;  // the library is not written for exceptions to pass through it
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        if (!failure) state.SetIterationTime(milliseconds() / 1e3);
      } catch (...) {
        failure = std::current_exception();
      }
    }
  };
  benchmark::RegisterBenchmark("batch", body)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(repetitions)
      ->ReportAggregatesOnly(false);
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector, "batch");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  if (collector.milliseconds.empty()) throw std::runtime_error("Google Benchmark ran nothing; unset BENCHMARK_*");
  return collector.milliseconds;
}

/// Whether the last three times are no faster than the three before them.
bool settled(const std::vector<double>& times) {
  const auto end = times.end();
  return times.size() >= 6 && median_of({end - 3, end}) >= 0.98 * median_of({end - 6, end - 3});
}

}  // namespace

Batch repeating(Backend& backend, Launch work) {
  return [&backend, work = std::move(work)](int count) {
    return backend.time_ms([&] {
      for (int i = 0; i < count; ++i) work();
    });
  };
}

Timing time_batches(const Batch& batch, const TimingPlan& plan) {
  benchmark::CPUInfo::Get();  // slow the first time, so not between warming up and timing

  constexpr std::size_t kMostWarmUpBatches = 2000;
  int count = 1;
  double elapsed = 0;
  std::vector<double> warm_up;
  do {
    const double ms = batch(count);
    elapsed += ms;
    warm_up.push_back(std::max(ms / count, 1e-6));
    count = static_cast<int>(std::clamp<double>(std::ceil(plan.batch_ms / warm_up.back()), 1, plan.largest_batch));
  } while (elapsed < 5 * plan.warm_up_ms && warm_up.size() < kMostWarmUpBatches &&
           (elapsed < plan.warm_up_ms || !settled(warm_up)));

  const int repetitions = static_cast<int>(std::clamp(plan.budget_ms / (warm_up.back() * count), 3.0, 15.0));
  constexpr int kMostRetries = 2;
  for (Timing timing{.batch = count};; ++timing.retries) {
    timing.clock.clear();
    const auto one_batch = [&] {
      const double ms = batch(count) / count;
      if (const auto reading = plan.read_clock ? plan.read_clock() : std::nullopt) timing.clock.push_back(*reading);
      return ms;
    };
    timing.raw = repetitions_of(one_batch, repetitions);
    timing.median = median_of(timing.raw);
    if (timing.retries == kMostRetries || judge_clock(timing.clock) != ClockState::throttled) return timing;
  }
}

}  // namespace plumebench::harness
