#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "harness/export/export.hpp"
#include "harness/record/document.hpp"
#include "harness/record/reader.hpp"
#include "harness/record/record_file.hpp"
#include "harness/scenario/names.hpp"
#include "harness/trends/metrics.hpp"

namespace plumebench::harness {
namespace {

std::string xml_text(const std::string& text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool markup = std::string_view("<>&\"'").contains(letter);
    escaped += markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

/// A leading apostrophe keeps a spreadsheet from reading the text as a formula, a number, a date or a truth value.
std::string csv_text(const std::string& text) {
  static const std::regex not_plainly_text(
      R"(^([ -@]|(true|false) *$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[-/ ]?\d{1,4}$))",
      std::regex::icase);
  const std::string shown = printable(text);
  std::string field = std::regex_search(shown.substr(0, 32), not_plainly_text) ? "\"'" : "\"";
  for (const char letter : shown) field.append(letter == '"' ? 2 : 1, letter);
  return text.empty() ? "" : field + '"';
}

const Json& figure_at(const Json& c, const char* pointer) {
  static const Json none;
  const Json::json_pointer place(pointer);
  return is_ok(c) && c.contains(place) ? c[place] : none;
}

}  // namespace

// A case that was planned and never run is an error, so that an interrupted sweep does not show as green.
std::string as_junit(const Json& record) {
  std::string body;
  const auto add = [&](const std::string& id, const std::string& attributes, const std::string& content) {
    body += fmt::format("    <testcase classname=\"plumebench\" name=\"{}\"{}>{}</testcase>\n", xml_text(id),
                        attributes, content);
  };
  int failures = 0;
  int skipped = 0;
  for (const Json& c : record["cases"]) {
    if (is_ok(c)) {
      std::vector<std::string> figures;
      for (const Metric& metric : metrics_of(c)) {
        if (metric.kind != MetricKind::time) figures.push_back(fmt::format("{} {:g}", metric.name, metric.value));
      }
      add(c["id"], fmt::format(" time=\"{:.9f}\"", c["time_ms"]["median"].get<double>() / 1e3),
          fmt::format("<system-out>{}</system-out>", xml_text(fmt::format("{}", fmt::join(figures, ", ")))));
    } else {
      const bool failed = c["status"] == "failed";
      ++(failed ? failures : skipped);
      add(c["id"], "",
          fmt::format("<{} message=\"{}\"/>", failed ? "failure" : "skipped", xml_text(c.value("reason", ""))));
    }
  }
  const std::vector<std::string> missing = missing_cases(record);
  for (const std::string& id : missing) add(id, "", "<error message=\"planned, but not in the record\"/>");
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="plumebench" tests="{}" failures="{}" errors="{}" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                     record["cases"].size() + missing.size(), failures, missing.size(), skipped, body);
}

std::string as_csv(const Json& record) {
  const std::vector<std::string> texts = {"id",        "scenario", "backend",  "kernels", "solver",
                                          "precision", "storage",  "rounding", "layout",  "advection",
                                          "sampling",  "status",   "outcome",  "reason"};
  const std::vector<std::pair<const char*, const char*>> numbers = {{"time_ms", "/time_ms/median"},
                                                                    {"time_low_ms", "/time_ms/interval/0"},
                                                                    {"time_high_ms", "/time_ms/interval/1"},
                                                                    {"time_p95_ms", "/time_ms/p95"},
                                                                    {"iterations", "/iterations"},
                                                                    {"residual", "/residual"},
                                                                    {"kernel_error", "/error/kernel"},
                                                                    {"projection_error", "/error/projection"},
                                                                    {"divergence_error", "/error/divergence"},
                                                                    {"launches", "/launches"},
                                                                    {"bytes", "/bytes"},
                                                                    {"memory_bytes", "/memory_bytes"},
                                                                    {"drift_error", "/error/drift"},
                                                                    {"grid_error", "/error/grid"},
                                                                    {"grid_order", "/grid_study/order"}};
  std::string csv = fmt::format("{},grid,overrides,hardware", fmt::join(texts, ","));
  for (const auto& [heading, pointer] : numbers) csv += fmt::format(",{}", heading);
  csv += ",integrator\r\n";  // new columns go last, since readers may count them
  for (const Json& c : record["cases"]) {
    for (const std::string& key : texts) csv += csv_text(text_or(member(c, key))) + ',';
    csv += fmt::format("{},{},{}", fmt::join(c.value("grid", std::vector<unsigned>{}), "x"), csv_text(overrides_of(c)),
                       csv_text(hardware_of(record, c.value("backend", ""))));
    for (const auto& [heading, pointer] : numbers) {
      const Json& value = figure_at(c, pointer);
      csv += fmt::format(",{}", value.is_null() ? "" : value.dump());
    }
    csv += fmt::format(",{}\r\n", csv_text(text_or(member(c, "integrator"))));
  }
  return csv;
}

std::string as_markdown(const Json& record) {
  Document document(true);
  const Json& cases = record["cases"];
  std::vector<std::string> names;
  for (const Json& c : cases) names.push_back(c["id"]);
  names = short_names(names);
  for (std::string& name : names) name = document.quoted(name);

  std::vector<Column> columns = {{"case", false, names}, {"hardware"}};
  for (const Json& c : cases) columns[1].cells.push_back(document.quoted(hardware_of(record, c.value("backend", ""))));
  for (const auto& [heading, pointer, format] : {std::tuple{"ms", "/time_ms/median", &figure},
                                                 {"iterations", "/iterations", count_figure},
                                                 {"residual", "/residual", error_figure},
                                                 {"projection", "/error/projection", error_figure},
                                                 {"div left", "/error/divergence", error_figure},
                                                 {"drift", "/error/drift", error_figure},
                                                 {"grid err", "/error/grid", error_figure},
                                                 {"kernel", "/error/kernel", error_figure}}) {
    columns.push_back({heading, true});
    for (const Json& c : cases) {
      const Json& value = figure_at(c, pointer);
      columns.back().cells.push_back(value.is_null() ? "-" : format(value));
    }
  }
  columns.push_back({"outcome"});
  for (const Json& c : cases) {
    const std::string outcome =
        is_ok(c) ? c.value("outcome", "ok") : text_or(c["status"]) + ": " + c.value("reason", "");
    columns.back().cells.push_back(document.quoted(outcome));
  }
  document.add_paragraph("Commit " + document.quoted(text_or(member(record, "machine", "commit"), "unknown")));
  document.add_table(columns);
  return document.text();
}

}  // namespace plumebench::harness
