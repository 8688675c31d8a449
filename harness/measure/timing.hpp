// Warming up, sizing batches and timing them.
#pragma once

#include <functional>

#include "harness/measure/measurement.hpp"
#include "harness/statistics/samples.hpp"

namespace plumebench::harness {

struct TimingPlan {
  /// Warming up takes at least this long, and at most five times as long.
  double warm_up_ms = 30;
  double batch_ms = 4;
  /// The timed batches take about this long together, though there are 3 to 15 of them.
  double budget_ms = 150;
  int largest_batch = 1000;
  /// May be null.
  std::function<std::optional<ClockReading>()> read_clock;
};

/// Does the work `count` times in a row, and gives the milliseconds that this took.
using Batch = std::function<double(int count)>;

/// If the card throttles meanwhile, the timed batches are taken again, twice at most.
Timing time_batches(const Batch& batch, const TimingPlan& plan);

/// Repeats `work` under the back end's timer.
Batch repeating(Backend& backend, Launch work);

}  // namespace plumebench::harness
