#include "harness/report/page.hpp"

#include <fmt/format.h>

#include <map>
#include <sstream>

#include "harness/record/reader.hpp"
#include "harness/scenario/input.hpp"
#include "harness/trends/history.hpp"

namespace plumebench::harness {
namespace {

/// Two records of one commit that happen to share a case are no history.
bool is_history(const Trend& trend) {
  const auto& points = trend.points;
  return points.size() > 2 || (points.size() == 2 && points[0].commit != points[1].commit);
}

/// Every time, and the errors and counts that have moved.
Json trends_json(std::span<const Json> records) {
  Json trends = Json::array();
  if (records.size() < 2) return trends;
  for (const Trend& trend : trends_of(records)) {
    if (!is_history(trend) || (trend.kind != MetricKind::time && trend.steps.empty() && trend.drift == 0)) continue;
    Json points = Json::array();
    for (const auto& [date, commit, value] : trend.points) {
      points.push_back({{"date", date}, {"commit", commit}, {"value", value}});
    }
    for (const auto& [index, change] : trend.steps) points[index]["step"] = change;
    trends.push_back({{"hardware", trend.hardware},
                      {"id", trend.id},
                      {"metric", trend.metric},
                      {"drift", trend.drift},
                      {"points", std::move(points)}});
  }
  return trends;
}

/// JSON has `<` only in strings, and without it no text can close the script element that holds the data.
std::string script_safe(const Json& data) {
  std::string text;
  for (const char letter : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

/// page.html, with each line that links a script or a style sheet replaced by that file.
std::string inlined(const std::map<std::string, std::string_view>& files) {
  std::string page;
  std::istringstream lines{std::string(files.at("page.html"))};
  for (std::string line; std::getline(lines, line);) {
    const std::size_t open = line.find('"') + 1;
    const std::size_t close = line.find('"', open);
    const auto linked = [&] { return files.at(line.substr(open, close - open)); };
    if (line.starts_with("<script src=")) {
      line = fmt::format("<script{}\n{}\n</script>", line.substr(close + 1, line.find('>') - close), linked());
    } else if (line.ends_with("rel=\"stylesheet\">")) {
      line = fmt::format("<style>\n{}</style>", linked());
    }
    page += line + '\n';
  }
  return page;
}

}  // namespace

std::string report_page(std::vector<Json> records) {
  // Chart.js is longer than a literal is sure to be allowed, but GCC and Clang have no such limit.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
  std::map<std::string, std::string_view> files = {
#include "page_files.inc"
  };
#pragma GCC diagnostic pop
  if (!files.contains("chart.min.js")) {
    throw InputError(
        "this build cannot write reports: install libjs-chart.js, or set PLUMEBENCH_CHART_JS, and rebuild");
  }
  Json data = {{"trends", trends_json(records)}, {"records", Json::array()}};
  for (Json& record : records) {
    // Single batches are most of a record, and the page shows none.
    for (Json& c : record["cases"]) {
      if (is_ok(c)) c["time_ms"].erase("raw");
    }
    data["records"].push_back(std::move(record));
  }
  const std::string text = script_safe(data);
  files["data.json"] = text;
  return inlined(files);
}

}  // namespace plumebench::harness
