// Verdicts on a new record against an old one.
#pragma once

#include "harness/statistics/samples.hpp"
#include "harness/trends/metrics.hpp"

namespace plumebench::harness {

/// In rising precedence: a case's verdict is the highest of its metrics'. From `more_work` on they fail the gate.
enum class Verdict {
  same,
  added,
  less_work,
  more_accurate,
  faster,
  inconclusive,
  more_work,
  slower,
  less_accurate,
  missing,
  failed,
};
inline std::vector<std::string_view> spellings(Verdict /*tag*/) {
  return {"same",      "new",    "less work",     "more accurate", "faster", "inconclusive",
          "more work", "slower", "less accurate", "missing",       "failed"};
}
inline bool is_regression(Verdict verdict) { return verdict >= Verdict::more_work; }

/// Changes are shares of the old value.
struct MetricChange {
  std::string name;
  MetricKind kind = MetricKind::time;
  std::optional<double> before;
  std::optional<double> after;
  Verdict verdict = Verdict::same;
  std::optional<double> change;
  /// Of a time with enough samples: the interval of `change`, and the least slowdown that would have been called one.
  std::optional<Interval> interval;
  std::optional<double> smallest_visible;
};

struct CaseChange {
  std::string id;
  Verdict verdict = Verdict::same;
  std::vector<MetricChange> metrics;
  /// Why it failed or is missing, or what would settle it.
  std::string remark;
};

struct Comparison {
  std::vector<CaseChange> cases;
  /// The highest of the cases', or `inconclusive` if there was nothing to compare.
  Verdict verdict = Verdict::same;
  /// The largest of the cases' own.
  std::optional<double> smallest_visible;
  std::vector<std::string> notes;
};

struct CompareOptions {
  Thresholds thresholds;
  /// Counts take the place of time.
  bool exact = false;
  bool any_hardware = false;
};

/// Of records from read_record. Throws InputError if their hardware differs, unless that is allowed.
Comparison compare_records(const Json& before, const Json& after, const CompareOptions& options);

}  // namespace plumebench::harness
