// The commands that work on stored records, and need no device: `compare`, `history`, `export` and `merge`.
#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "harness/cli/commands.hpp"
#include "harness/export/export.hpp"
#include "harness/files/output.hpp"
#include "harness/record/merge.hpp"
#include "harness/record/reader.hpp"
#include "harness/record/record_file.hpp"
#include "harness/scenario/input.hpp"
#include "harness/scenario/names.hpp"
#include "harness/trends/print.hpp"

namespace plumebench::harness {
namespace {

namespace fs = std::filesystem;

struct RecordsRequest {
  /// The old record, the folder, or the record to export.
  std::string first;
  /// The new record, or the pinned baseline.
  std::string second;
  std::vector<std::string> shards;
  std::string format = "table";
  std::string output;
  CompareOptions options;
};

const std::vector<std::pair<std::string, std::string (*)(const Json&)>> kExports = {
    {"google-benchmark", as_google_benchmark},
    {"bencher", as_bencher},
    {"github-action-benchmark", as_github_action_benchmark},
    {"junit", as_junit},
    {"csv", as_csv},
    {"markdown", as_markdown}};

void deliver(const std::string& text, const RecordsRequest& request) {
  if (request.output.empty()) {
    fmt::print("{}", text);
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "cannot write the output");
    return;
  }
  require_not_an_input(request.output, std::vector<fs::path>{request.first, request.second});
  require_writable(request.output);
  write_atomically(request.output, [&](std::ostream& file) { file << text; });
}

template <class Findings>
void deliver_findings(const Findings& findings, const RecordsRequest& request) {
  if (request.format == "json") return deliver(to_text(to_json(findings)), request);
  Document document(request.format == "markdown");
  describe(findings, document);
  deliver(document.text(), request);
}

Exit compare(const RecordsRequest& request) {
  const Json before = read_record(request.first);
  const Comparison comparison = compare_records(before, read_record(request.second), request.options);
  deliver_findings(comparison, request);
  if (is_regression(comparison.verdict)) return Exit::check_failed;
  return comparison.verdict == Verdict::inconclusive ? Exit::inconclusive : Exit::ok;
}

Exit history(const RecordsRequest& request) {
  const Json baseline = request.second.empty() ? Json() : read_record(request.second);
  const std::vector<Trend> trends =
      trends_of(read_history(request.first), request.options.thresholds, baseline.is_null() ? nullptr : &baseline);
  if (!baseline.is_null() && std::ranges::none_of(trends, &Trend::pinned)) {
    throw InputError(
        fmt::format("--baseline: the history has none of the cases of '{}' on its hardware", request.second));
  }
  deliver_findings(trends, request);
  const auto regressed = [](const Trend& trend) {
    return trend.pinned && trend.kind != MetricKind::count && (trend.worse || trend.latest_status == "failed");
  };
  return std::ranges::any_of(trends, regressed) ? Exit::check_failed : Exit::ok;
}

Exit export_record(const RecordsRequest& request) {
  const auto format = std::ranges::find_if(kExports, [&](const auto& entry) { return entry.first == request.format; });
  deliver(format->second(read_record(request.first)), request);
  return Exit::ok;
}

Exit merge(const RecordsRequest& request) {
  Json record;
  for (const std::string& path : request.shards) {
    const Json shard = read_record(path);
    if (record.is_null()) record = empty_like(shard);
    try {
      merge_into(record, shard);
    } catch (const InputError& error) {
      throw InputError(fmt::format("cannot merge '{}': {}", path, error.what()));
    }
  }
  std::vector<std::string> faults;
  for (const std::string& id : missing_cases(record)) faults.push_back("missing: " + id);
  for (const Json& c : record["cases"]) {
    if (c["status"] == "failed") faults.push_back("failed: " + text_or(c["id"]));
  }
  for (const std::string& fault : faults) fmt::print("{}\n", printable(fault));
  fmt::print("Merged {} of {} cases.\n", record["cases"].size(), record["planned"].size());

  if (!request.output.empty()) require_writable(request.output);
  fmt::print("{}", RecordFile(request.output, record, record["planned"], false).finish(faults.empty()));
  return faults.empty() ? Exit::ok : Exit::check_failed;
}

struct RecordsCommand : Command {
  RecordsCommand(Command command, Exit (*action)(const RecordsRequest&), const std::string& default_output)
      : Command(command), request(make<RecordsRequest>()) {
    option("-o,--output", request.output, fmt::format("Write here (default: {})", default_output)).takes("FILE");
    on_run([action, &parsed = request] { return action(parsed); });
  }

  void add_verdict_options() {
    option("--format", request.format, "(default: table)").one_of({"table", "markdown", "json"});
    list(
        "--threshold", [&parsed = request](const std::string& setting) { parsed.options.thresholds.set(setting); },
        "The least change that counts: 5% for time, or METRIC=5% (default: 3%; kernel=100%)");
  }

  RecordsRequest& request;
};

}  // namespace

void add_record_commands(Command program) {
  const std::string standard_output = "standard output";
  RecordsCommand gate(program.add_command("compare", "Judge a new record against an old one, in speed and accuracy"),
                      compare, standard_output);
  gate.option("old", gate.request.first, "The baseline's record").required();
  gate.option("new", gate.request.second, "The record to judge").required();
  gate.flag("--exact", gate.request.options.exact, "Judge errors, iterations, launches and bytes, and not time");
  gate.flag("--any-hardware", gate.request.options.any_hardware, "Accept records from different hardware");
  gate.add_verdict_options();

  RecordsCommand trends(program.add_command("history", "Find steps and drift in a folder of records"), history,
                        standard_output);
  trends.option("folder", trends.request.first, "Searched for .json records, with its subfolders").required();
  trends.option("--baseline", trends.request.second, "Measure drift from this record, and exit with 1 if it is worse")
      .takes("FILE.json");
  trends.add_verdict_options();

  RecordsCommand exporter(program.add_command("export", "Write a record in another tool's format"), export_record,
                          standard_output);
  std::vector<std::string> formats(kExports.size());
  std::ranges::transform(kExports, formats.begin(), [](const auto& entry) { return entry.first; });
  exporter.option("record", exporter.request.first, "From run, solve or merge").required();
  exporter.option("--format", exporter.request.format, "").one_of(formats).required();

  RecordsCommand merger(program.add_command("merge", "Join the records of a sweep's shards"), merge, "a new file");
  merger.option("records", merger.request.shards, "Of one build on one kind of hardware").required();
}

}  // namespace plumebench::harness
