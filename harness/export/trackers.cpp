#include <fmt/format.h>

#include <algorithm>

#include "harness/export/export.hpp"
#include "harness/record/reader.hpp"
#include "harness/scenario/input.hpp"
#include "harness/scenario/names.hpp"
#include "harness/trends/metrics.hpp"

namespace plumebench::harness {
namespace {

constexpr double kNanosecondsPerMs = 1e6;

/// A time of 0 would read as a perfect gain, and then as an infinite loss.
Json timed_cases(const Json& record) {
  Json cases = Json::array();
  for (const Json& c : record["cases"]) {
    if (is_ok(c) && c["time_ms"]["median"] > 0) cases.push_back(c);
  }
  if (cases.empty()) throw InputError("the record has no case with a time, and this format cannot say so");
  return cases;
}

/// A tracker knows nothing of hardware, so software GL gets a series of its own.
std::string name_of(const Json& c) {
  return printable(text_or(c["id"])) + (c.value("software", false) ? " (software)" : "");
}

}  // namespace

// Nanoseconds, since compare.py prints no decimals. Each sample is a repetition, for its U test.
std::string as_google_benchmark(const Json& record) {
  Json rows = Json::array();
  int family = 0;
  for (const Json& c : timed_cases(record)) {
    std::vector<double> samples = c["time_ms"]["samples"];
    std::erase(samples, 0.0);
    const auto add_row = [&](const std::string& suffix, double ms, const Json& kind) {
      Json row = {{"name", name_of(c) + suffix},
                  {"family_index", family},
                  {"per_family_instance_index", 0},
                  {"run_name", name_of(c)},
                  {"repetitions", samples.size()}};
      row.update(kind);
      row.update({{"threads", 1},
                  {"iterations", c["time_ms"].value("batch", 1)},
                  {"real_time", ms * kNanosecondsPerMs},
                  {"cpu_time", ms * kNanosecondsPerMs},
                  {"time_unit", "ns"}});
      for (const Metric& metric : metrics_of(c)) {
        if (metric.kind == MetricKind::error) row["error_" + metric.name] = metric.value;
      }
      rows.push_back(std::move(row));
    };
    for (std::size_t i = 0; i < samples.size(); ++i) {
      add_row("", samples[i], {{"run_type", "iteration"}, {"repetition_index", i}});
    }
    add_row("_median", c["time_ms"]["median"],
            {{"run_type", "aggregate"}, {"aggregate_name", "median"}, {"aggregate_unit", "time"}});
    ++family;
  }
  const Json context = {{"date", text_or(member(record, "machine", "date"))},
                        {"executable", "plumebench"},
                        {"commit", text_or(member(record, "machine", "commit"))}};
  return to_text({{"context", context}, {"benchmarks", rows}});
}

// Bencher's built-in `latency` is in nanoseconds.
std::string as_bencher(const Json& record) {
  Json benchmarks = Json::object();
  for (const Json& c : timed_cases(record)) {
    Json& measures = benchmarks[name_of(c)];
    for (const Metric& metric : metrics_of(c)) {
      const bool time = metric.kind == MetricKind::time;
      measures[time ? "latency" : metric.name]["value"] = metric.value * (time ? kNanosecondsPerMs : 1);
    }
    if (const Json& interval = member(c, "time_ms", "interval"); interval.size() == 2) {
      measures["latency"]["lower_value"] = interval[0].get<double>() * kNanosecondsPerMs;
      measures["latency"]["upper_value"] = interval[1].get<double>() * kNanosecondsPerMs;
    }
  }
  return to_text(benchmarks);
}

// Its `customSmallerIsBetter`. The action divides by the previous value, so an error of 0 is left out, and it puts
// names between backticks in a Markdown table as they are.
std::string as_github_action_benchmark(const Json& record) {
  Json entries = Json::array();
  for (const Json& c : timed_cases(record)) {
    for (const Metric& metric : metrics_of(c)) {
      if (metric.kind == MetricKind::count || metric.value <= 0) continue;
      const bool time = metric.kind == MetricKind::time;
      std::string name = name_of(c) + (time ? "" : " " + metric.name);
      std::ranges::replace_if(name, [](char letter) { return letter == '`' || letter == '|'; }, '_');
      entries.push_back({{"name", name}, {"unit", time ? "ms" : "relative error"}, {"value", metric.value}});
      if (const std::optional<double> spread = uncertainty_ms(c); time && spread) {
        entries.back()["range"] = fmt::format("± {:.3g}", *spread);
      }
    }
  }
  return to_text(entries);
}

}  // namespace plumebench::harness
