// How each case has moved over many records.
#pragma once

#include <filesystem>
#include <span>

#include "harness/trends/metrics.hpp"

namespace plumebench::harness {

/// One metric of one case on one kind of hardware. Changes are shares: 0.05 is 5% more, which is worse.
struct Trend {
  struct Point {
    std::string date;
    std::string commit;
    double value = 0;
  };
  struct Step {
    /// The first point at the new level.
    std::size_t index = 0;
    double change = 0;
  };

  std::string hardware;
  std::string id;
  /// "time", in milliseconds, or the name of an error or a count.
  std::string metric;
  MetricKind kind = MetricKind::time;
  /// Oldest first. A record in which the case failed or was throttled has no time here.
  std::vector<Point> points;
  std::vector<Step> steps;

  /// The pinned value, or else the level of the first points.
  double baseline = 0;
  bool pinned = false;
  /// The level of the last points against the baseline.
  double change = 0;
  /// What the steps leave of `change`, or 0 if that is under the threshold or within the noise.
  double drift = 0;
  /// `change` is over the threshold, and beyond the noise.
  bool worse = false;
  /// The case's status in the latest record of this hardware that has it.
  std::string latest_status;
};

/// Records come from read_record, in any order; those of one date keep theirs. `baseline` may be null.
/// The trends are sorted by hardware, then id.
std::vector<Trend> trends_of(std::span<const Json> records, const Thresholds& thresholds = {},
                             const Json* baseline = nullptr);

/// Every `.json` file under a folder, by name, without the cases' batches and stages. Throws InputError.
std::vector<Json> read_history(const std::filesystem::path& folder);

}  // namespace plumebench::harness
