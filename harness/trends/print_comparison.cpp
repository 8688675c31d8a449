#include <fmt/format.h>

#include <algorithm>

#include "harness/scenario/names.hpp"
#include "harness/trends/print.hpp"

namespace plumebench::harness {
namespace {

std::string or_dash(const std::optional<double>& value, std::string (*format)(double)) {
  return value ? format(*value) : "-";
}

/// The verdict that matters most among the metrics of one kind.
std::string summary_of(const CaseChange& c, MetricKind kind) {
  std::optional<Verdict> highest;
  for (const MetricChange& metric : c.metrics) {
    if (metric.kind == kind) highest = std::max(highest.value_or(Verdict::same), metric.verdict);
  }
  return highest ? spelling(*highest) : "-";
}

std::vector<Column> columns_of(const Comparison& comparison, const std::vector<std::string>& names) {
  std::vector<Column> times = {{"old ms", true}, {"new ms", true}, {"change", true}, {"can see", true}};
  std::vector<Column> verdicts = {{"errors"}, {"counts"}, {"verdict"}};
  bool timed = false;
  for (const CaseChange& c : comparison.cases) {
    const auto found = std::ranges::find(c.metrics, MetricKind::time, &MetricChange::kind);
    timed = timed || found != c.metrics.end();
    const MetricChange time = found == c.metrics.end() ? MetricChange{} : *found;
    times[0].cells.push_back(or_dash(time.before, figure));
    times[1].cells.push_back(or_dash(time.after, figure));
    times[2].cells.push_back(or_dash(time.change, change_figure));
    times[3].cells.push_back(or_dash(time.smallest_visible, change_figure));
    verdicts[0].cells.push_back(summary_of(c, MetricKind::error));
    verdicts[1].cells.push_back(summary_of(c, MetricKind::count));
    verdicts[2].cells.push_back(spelling(c.verdict));
  }
  std::vector<Column> columns = {{"case", false, names}};
  if (timed) columns.insert(columns.end(), times.begin(), times.end());
  columns.insert(columns.end(), verdicts.begin(), verdicts.end());
  return columns;
}

std::vector<std::string> findings_on(const CaseChange& c, const Document& document) {
  const auto number = [](double value) { return fmt::format("{:.4g}", value); };
  std::vector<std::string> findings;
  for (const MetricChange& metric : c.metrics) {
    if (metric.kind == MetricKind::time || metric.verdict == Verdict::same) continue;
    findings.push_back(fmt::format("{} from {} to {} ({})", document.quoted(metric.name),
                                   or_dash(metric.before, number), or_dash(metric.after, number),
                                   spelling(metric.verdict)));
  }
  if (!c.remark.empty()) findings.push_back(document.quoted(c.remark));
  return findings;
}

const char* result_of(const Comparison& comparison) {
  return is_regression(comparison.verdict)             ? "fail"
         : comparison.verdict == Verdict::inconclusive ? "undecided"
                                                       : "pass";
}

std::string conclusion_of(const Comparison& comparison) {
  std::map<Verdict, int, std::greater<>> counts;
  for (const CaseChange& c : comparison.cases) ++counts[c.verdict];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts) parts.push_back(fmt::format("{} {}", count, spelling(verdict)));
  std::string text = fmt::format("Result: {} ({}).", result_of(comparison), fmt::join(parts, ", "));
  if (comparison.smallest_visible) {
    text += fmt::format(" The smallest change in time that it could have seen in every case tested is {}.",
                        change_figure(*comparison.smallest_visible));
  }
  return text;
}

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

}  // namespace

void describe(const Comparison& comparison, Document& document) {
  std::vector<std::string> names(comparison.cases.size());
  std::ranges::transform(comparison.cases, names.begin(), &CaseChange::id);
  names = short_names(names);
  for (std::string& name : names) name = document.quoted(name);
  document.add_table(columns_of(comparison, names));

  std::vector<std::string> details;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::vector<std::string> findings = findings_on(comparison.cases[i], document);
    if (!findings.empty()) details.push_back(fmt::format("{}: {}", names[i], fmt::join(findings, "; ")));
  }
  for (const std::string& note : comparison.notes) details.push_back(document.quoted(note));
  document.add_list(details);
  document.add_paragraph(conclusion_of(comparison));
}

Json to_json(const Comparison& comparison) {
  Json cases = Json::array();
  for (const CaseChange& c : comparison.cases) {
    Json metrics = Json::object();
    for (const MetricChange& metric : c.metrics) {
      Json& json = metrics[metric.name] = {{"verdict", spelling(metric.verdict)},
                                           {"old", or_null(metric.before)},
                                           {"new", or_null(metric.after)},
                                           {"change", or_null(metric.change)}};
      if (!metric.interval) continue;
      json["interval"] = {metric.interval->low, metric.interval->high};
      json["smallest_visible"] = or_null(metric.smallest_visible);
    }
    cases.push_back({{"id", c.id}, {"verdict", spelling(c.verdict)}, {"remark", c.remark}, {"metrics", metrics}});
  }
  return {{"result", result_of(comparison)},
          {"smallest_visible", or_null(comparison.smallest_visible)},
          {"notes", comparison.notes},
          {"cases", cases}};
}

}  // namespace plumebench::harness
