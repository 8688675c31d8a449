#include "harness/statistics/samples.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace plumebench::harness {

double quantile_of(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

double Estimate::margin(double probability) const {
  if (standard_error == 0) return 0;
  return standard_error * quantile(complement(boost::math::students_t(degrees_of_freedom), probability));
}

Estimate estimate_of(std::span<const double> samples) {
  std::vector<double> logs;
  for (const double sample : samples) logs.push_back(std::log(sample));
  std::ranges::sort(logs);
  const auto trimmed = std::ssize(logs) / 6;
  const auto kept = static_cast<double>(std::ssize(logs) - 2 * trimmed);
  const double centre = std::accumulate(logs.begin() + trimmed, logs.end() - trimmed, 0.0) / kept;

  // The trimmed mean's error follows from the samples with their ends pulled in, not left out.
  std::fill_n(logs.begin(), trimmed, logs[trimmed]);
  std::fill_n(logs.rbegin(), trimmed, logs.rbegin()[trimmed]);
  const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / static_cast<double>(logs.size());
  double squares = 0;
  for (const double value : logs) squares += (value - mean) * (value - mean);
  return {centre, std::sqrt(squares / (kept * (kept - 1))), kept - 1};
}

Estimate difference_of(const Estimate& before, const Estimate& after) {
  const double a = before.standard_error * before.standard_error;
  const double b = after.standard_error * after.standard_error;
  const double spread = a * a / before.degrees_of_freedom + b * b / after.degrees_of_freedom;
  return {after.value - before.value, std::sqrt(a + b), spread > 0 ? (a + b) * (a + b) / spread : 1};
}

Interval median_interval(std::span<const double> samples) {
  const Estimate estimate = estimate_of(samples);
  const double margin = estimate.margin(0.025);
  const double median = median_of({samples.begin(), samples.end()});
  return {std::min(std::exp(estimate.value - margin), median), std::max(std::exp(estimate.value + margin), median)};
}

bool is_precise(std::span<const double> samples, double share) {
  if (samples.size() < kFewestSamples || std::ranges::min(samples) <= 0) return false;
  const auto [low, high] = median_interval(samples);
  const double median = median_of({samples.begin(), samples.end()});
  return std::max(median - low, high - median) <= share * median;
}

}  // namespace plumebench::harness
