#include "harness/trends/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "harness/record/reader.hpp"
#include "harness/scenario/input.hpp"
#include "harness/statistics/samples.hpp"
#include "harness/statistics/steps.hpp"

namespace plumebench::harness {
namespace {

namespace fs = std::filesystem;

struct Series {
  Trend trend;
  /// Added before taking logarithms, so that an error of 0, or of rounding alone, has not moved by a factor.
  double floor = 0;
  std::string basis;
  /// Of each time, by its own samples.
  std::vector<double> standard_errors;
  std::optional<Trend::Point> pinned;
};

struct CaseHistory {
  std::vector<Series> series;
  std::string latest_status;
};

/// By hardware and id.
using Histories = std::map<std::pair<std::string, std::string>, CaseHistory>;

std::string date_of(const Json& record) { return text_or(member(record, "machine", "date")); }

Series& series_of(CaseHistory& history, const Metric& metric, const Json& c) {
  for (Series& series : history.series) {
    if (series.trend.metric == metric.name && series.basis == metric.basis) return series;
  }
  const double floor = metric.kind == MetricKind::error ? 32 * rounding_floor(c) : 1e-9;
  return history.series.emplace_back(Series{{.metric = metric.name, .kind = metric.kind}, floor, metric.basis});
}

void add_record(Histories& histories, const Json& record, bool pinned) {
  const std::string date = date_of(record);
  const std::string commit = text_or(member(record, "machine", "commit"), "unknown");
  for (const Json& c : record["cases"]) {
    CaseHistory& history = histories[{hardware_of(record, c.value("backend", "")), c["id"]}];
    if (!pinned) history.latest_status = c["status"];
    for (const Metric& metric : metrics_of(c)) {
      const bool time = metric.kind == MetricKind::time;
      if (time && member(c, "clock", "state") == "throttled") continue;
      Series& series = series_of(history, metric, c);
      if (pinned) {
        series.pinned = {date, commit, metric.value};
        continue;
      }
      series.trend.points.push_back({date, commit, metric.value});
      if (!time) continue;
      const std::vector<double> samples = c["time_ms"]["samples"];
      if (samples.size() > 1 && std::ranges::min(samples) > 0) {
        series.standard_errors.push_back(estimate_of(samples).standard_error);
      }
    }
  }
}

/// Of the first few values in the range. Of two, the better one: a single spike is no level.
template <class Iterator>
double level_of(const Iterator& begin, std::size_t count) {
  if (count == 2) return std::min(begin[0], begin[1]);
  return median_of({begin, begin + std::min<std::ptrdiff_t>(count, 3)});
}

void analyse(Series& series, double threshold) {
  Trend& trend = series.trend;
  const auto log_of = [&](const Trend::Point& point) { return std::log(std::abs(point.value) + series.floor); };
  const auto logs = trend.points | std::views::transform(log_of) | std::ranges::to<std::vector>();
  // A short series says little about its own noise, and its samples say more.
  const double within = series.standard_errors.empty() ? 0 : median_of(series.standard_errors);
  const double noise = std::max(logs.size() > 3 ? noise_of(logs) : 0, within);
  const double least = std::log1p(threshold);
  const std::vector<Jump> jumps = steps_in(logs, least, noise);

  double stepped = 0;
  for (const auto& [index, size] : jumps) {
    trend.steps.push_back({index, std::expm1(size)});
    if (!series.pinned || trend.points[index].date > series.pinned->date) stepped += size;
  }
  const std::size_t half = (logs.size() + 1) / 2;
  const double first = series.pinned ? std::log(std::abs(series.pinned->value) + series.floor)
                                     : level_of(logs.begin(), jumps.empty() ? half : jumps.front().index);
  const double change = level_of(logs.rbegin(), logs.size() - (jumps.empty() ? 0 : jumps.back().index)) - first;
  const double clear = std::max(least, 4 * noise);
  trend.baseline = std::max(std::exp(first) - series.floor, 0.0);
  trend.change = std::expm1(change);
  trend.worse = change > clear;
  trend.drift = std::abs(change - stepped) > clear ? std::expm1(change - stepped) : 0;
}

}  // namespace

std::vector<Trend> trends_of(std::span<const Json> records, const Thresholds& thresholds, const Json* baseline) {
  std::vector<const Json*> by_date;
  for (const Json& record : records) by_date.push_back(&record);
  std::ranges::stable_sort(by_date, {}, [](const Json* record) { return date_of(*record); });
  Histories histories;
  for (const Json* record : by_date) add_record(histories, *record, false);
  if (baseline != nullptr) add_record(histories, *baseline, true);

  std::vector<Trend> trends;
  for (auto& [key, history] : histories) {
    for (Series& series : history.series) {
      if (series.trend.points.empty()) continue;
      analyse(series, thresholds.of(series.trend.metric));
      std::tie(series.trend.hardware, series.trend.id) = key;
      series.trend.latest_status = history.latest_status;
      series.trend.pinned = series.pinned.has_value();
      trends.push_back(std::move(series.trend));
    }
  }
  return trends;
}

std::vector<Json> read_history(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw InputError(fmt::format("'{}' is not a folder", folder.string()));
  std::vector<fs::path> paths;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    const std::string name = path.filename();
    if (name.ends_with(".json") && !name.ends_with(".schema.json") && !name.starts_with('.')) paths.push_back(path);
  }
  if (paths.empty()) throw InputError(fmt::format("'{}' holds no .json records", folder.string()));
  std::ranges::sort(paths);

  std::vector<Json> records(paths.size());
  std::vector<std::exception_ptr> failures(paths.size());
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < paths.size(); ++i) {
    try {
      records[i] = read_record(paths[i]);
      for (Json& c : records[i]["cases"]) {
        c.erase("stages");
        if (is_ok(c)) c["time_ms"].erase("raw");
      }
    } catch (...) {
      failures[i] = std::current_exception();
    }
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  return records;
}

}  // namespace plumebench::harness
