#include "harness/statistics/steps.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "harness/statistics/samples.hpp"

namespace plumebench::harness {
namespace {

/// Standard errors. A long history of many cases offers chance a great many places.
constexpr double kClearance = 6;
/// The share of a step that must fall between two neighbours. A slope has less.
constexpr double kSuddenness = 0.4;

/// The median of each three neighbours, which removes spikes and keeps edges.
std::vector<double> without_spikes(std::span<const double> series) {
  std::vector<double> smooth(series.begin(), series.end());
  for (std::size_t i = 1; i + 1 < series.size(); ++i) {
    const auto [low, high] = std::minmax(series[i - 1], series[i + 1]);
    smooth[i] = std::clamp(series[i], low, high);
  }
  return smooth;
}

}  // namespace

double noise_of(std::span<const double> series) {
  std::vector<double> gaps;
  for (std::size_t i = 1; i < series.size(); ++i) gaps.push_back(std::abs(series[i] - series[i - 1]));
  constexpr double kMedianGapOfUnitNormals = 0.954;
  return gaps.empty() ? 0 : median_of(gaps) / kMedianGapOfUnitNormals;
}

std::vector<Jump> steps_in(std::span<const double> series, double least, double noise) {
  const std::vector<double> smooth = without_spikes(series);
  const auto edge = [&](std::size_t i) { return smooth[i] - smooth[i - 1]; };
  std::vector<std::size_t> edges;
  for (std::size_t i = 2; i + 2 <= series.size(); ++i) {
    if (edge(i) != 0) edges.push_back(i);
  }
  std::ranges::stable_sort(edges, std::greater{}, [&](std::size_t i) { return std::abs(edge(i)); });

  // The sharpest edges go first, and bound the windows of the others.
  std::map<std::size_t, double> found = {{0, 0}, {series.size(), 0}};
  for (const std::size_t i : edges) {
    const double rise = std::max(edge(i), series[i] - series[i - 1]);
    const double fall = std::min(edge(i), series[i] - series[i - 1]);
    if (std::max(rise, -fall) < kSuddenness * least) continue;
    const auto next = found.upper_bound(i);
    for (const std::size_t window : {8, 4, 2}) {
      const std::size_t before = std::min(window, i - std::prev(next)->first);
      const std::size_t after = std::min(window, next->first - i);
      if (before < 2 || after < 2) break;
      const double size = median_of({&smooth[i], &smooth[i] + after}) - median_of({&smooth[i - before], &smooth[i]});
      const double chance = kClearance * noise * std::sqrt(1.0 / before + 1.0 / after);
      const bool sudden = (size > 0 ? rise : fall) / size >= kSuddenness && edge(i) / size >= kSuddenness / 2;
      if (std::abs(size) > std::max(least, chance) && sudden) {
        found[i] = size;
        break;
      }
    }
  }
  std::vector<Jump> steps;
  for (const auto& [index, size] : found) {
    if (size != 0) steps.push_back({index, size});
  }
  return steps;
}

}  // namespace plumebench::harness
