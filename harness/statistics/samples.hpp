// What a few independent times say about their median, and about a change in it. Plain numbers in, plain numbers out.
//
// Times scatter by a factor, so the work is done on logarithms. A sixth of the samples is trimmed from each end, so
// that from six samples on, one disturbed process neither raises an alarm nor hides a slowdown (Yuen's t-test).
#pragma once

#include <span>
#include <vector>

namespace plumebench::harness {

/// With fewer, the scatter is anyone's guess.
constexpr std::size_t kFewestSamples = 3;

/// Interpolates between the sorted values, of which there must be one. `share` is from 0 to 1.
double quantile_of(std::vector<double> values, double share);
inline double median_of(std::vector<double> values) { return quantile_of(std::move(values), 0.5); }

/// The logarithm of a typical time, or a difference of two, and how well it is known.
struct Estimate {
  double value = 0;
  double standard_error = 0;
  double degrees_of_freedom = 0;

  /// By how much chance alone would put `value` too high with this probability.
  [[nodiscard]] double margin(double probability) const;
};

/// Of two or more positive samples.
Estimate estimate_of(std::span<const double> samples);

/// `after` less `before`, without assuming that they scatter alike.
Estimate difference_of(const Estimate& before, const Estimate& after);

struct Interval {
  double low = 0;
  double high = 0;
};

/// At 95%, of two or more positive samples. It always holds the samples' own median.
Interval median_interval(std::span<const double> samples);

/// Whether there are enough samples, and both ends of the interval are within `share` of the median.
bool is_precise(std::span<const double> samples, double share);

}  // namespace plumebench::harness
