#include <fmt/format.h>

#include <algorithm>

#include "harness/trends/print.hpp"

namespace plumebench::harness {
namespace {

using Trends = std::span<const Trend>;

/// Runs of trends that agree in one member.
std::vector<Trends> split_by(Trends trends, std::string Trend::* key) {
  std::vector<Trends> runs;
  for (auto first = trends.begin(); first != trends.end(); first = runs.back().end()) {
    runs.emplace_back(first, std::find_if(first, trends.end(), [&](const Trend& t) { return t.*key != *first.*key; }));
  }
  return runs;
}

void add_findings(const Trend& trend, const std::string& name, const Document& document, std::vector<std::string>& to) {
  const std::string subject = fmt::format("{}: {}", name, document.quoted(trend.metric));
  for (const auto& [index, change] : trend.steps) {
    const Trend::Point& point = trend.points[index];
    to.push_back(fmt::format("{} stepped {} at commit {} ({})", subject, change_figure(change),
                             document.quoted(point.commit), document.quoted(point.date)));
  }
  if (trend.drift != 0) {
    to.push_back(fmt::format("{} has drifted {} from the {}", subject, change_figure(trend.drift),
                             trend.pinned ? "pinned baseline" : "first records"));
  }
}

void describe_machine(Trends trends, Document& document) {
  const std::vector<Trends> cases = split_by(trends, &Trend::id);
  std::vector<std::string> names(cases.size());
  std::ranges::transform(cases, names.begin(), [](Trends metrics) { return metrics.front().id; });
  names = short_names(names);

  std::vector<Column> columns = {{"case"},          {"records", true}, {"baseline ms", true},
                                 {"last ms", true}, {"change", true},  {"trend"}};
  std::vector<std::string> findings;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::string name = document.quoted(names[i]);
    const std::size_t earlier = findings.size();
    for (const Trend& trend : cases[i]) add_findings(trend, name, document, findings);
    const std::string& status = cases[i].front().latest_status;
    const std::string word = status != "ok" ? "now " + status : findings.size() > earlier ? "moved" : "steady";

    std::vector<std::string> row = {name, "0", "-", "-", "-", word};
    if (const auto time = std::ranges::find(cases[i], MetricKind::time, &Trend::kind); time != cases[i].end()) {
      row = {name,
             std::to_string(time->points.size()),
             figure(time->baseline),
             figure(time->points.back().value),
             change_figure(time->change),
             word};
    }
    for (std::size_t column = 0; column < row.size(); ++column) columns[column].cells.push_back(row[column]);
  }
  document.add_paragraph(document.quoted(trends.front().hardware));
  document.add_table(columns);
  document.add_list(findings);
}

}  // namespace

void describe(const std::vector<Trend>& trends, Document& document) {
  for (const Trends machine : split_by(trends, &Trend::hardware)) describe_machine(machine, document);
  if (trends.empty()) document.add_paragraph("No case is ok in any record.");
}

Json to_json(const std::vector<Trend>& trends) {
  Json list = Json::array();
  for (const Trend& trend : trends) {
    Json steps = Json::array();
    for (const auto& [index, change] : trend.steps) {
      steps.push_back({{"commit", trend.points[index].commit},
                       {"date", trend.points[index].date},
                       {"previous_commit", trend.points[index - 1].commit},
                       {"change", change}});
    }
    list.push_back({{"hardware", trend.hardware},
                    {"id", trend.id},
                    {"metric", trend.metric},
                    {"records", trend.points.size()},
                    {"baseline", trend.baseline},
                    {"last", trend.points.back().value},
                    {"last_status", trend.latest_status},
                    {"change", trend.change},
                    {"drift", trend.drift},
                    {"worse", trend.worse},
                    {"steps", steps}});
  }
  return {{"trends", list}};
}

}  // namespace plumebench::harness
