#include "harness/record/record_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "harness/files/output.hpp"
#include "harness/record/reader.hpp"
#include "harness/scenario/input.hpp"
#include "harness/scenario/names.hpp"

namespace plumebench::harness {
namespace {

namespace fs = std::filesystem;

bool holds_something(const fs::path& path) { return fs::is_regular_file(path) && !fs::is_empty(path); }

bool is_record_without_times(const fs::path& path) {
  try {
    const Json record = read_record(path);
    return std::ranges::none_of(record["cases"], is_ok);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

void arrange_cases(Json& record, const std::vector<std::string>& planned) {
  std::map<std::string, std::size_t> places;
  for (const std::string& id : planned) places.emplace(id, places.size());
  std::multimap<std::size_t, Json> sorted;
  for (Json& c : record["cases"]) {
    const auto place = places.find(c["id"]);
    sorted.emplace(place == places.end() ? places.size() : place->second, std::move(c));
  }
  record["cases"].clear();
  for (auto& [place, c] : sorted) record["cases"].push_back(std::move(c));
  record["planned"] = planned;
  if (missing_cases(record).empty()) record.erase("planned");
}

std::vector<std::string> missing_cases(const Json& record) {
  std::set<std::string> seen;
  for (const Json& c : record["cases"]) seen.insert(c["id"].get<std::string>());
  std::vector<std::string> missing;
  for (const Json& id : member(record, "planned")) {
    if (seen.insert(id.get<std::string>()).second) missing.push_back(id);
  }
  return missing;
}

void add_calibrations(Json& record, const Json& devices) {
  for (const auto& [api, device] : devices.items()) {
    const bool calibrated = device.contains("copy_gb_per_s") || device.contains("timer_ratio");
    Json& own = record["machine"]["devices"][api];
    if (own.is_null() || (calibrated && !own.contains("copy_gb_per_s"))) own = device;
  }
}

RecordFile::RecordFile(const fs::path& output, Json record, std::vector<std::string> planned, bool resume)
    : output_(output.empty() ? new_record_path() : output),
      working_(output_),
      record_(std::move(record)),
      planned_(std::move(planned)) {
  if (holds_something(output_)) {
    const fs::path partial = output_.string() + ".partial";
    const bool partial_is_later =
        holds_something(partial) && fs::last_write_time(partial) >= fs::last_write_time(output_);
    if (!resume || partial_is_later) working_ = partial;
    require_writable(working_);
    if (resume) take_over(read_record(working_));
  }
  arrange_cases(record_, planned_);
  if (output.empty()) save_to(output_);
}

void RecordFile::take_over(const Json& earlier) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("--resume: '{}' {}; leave --resume out to start again", working_.string(), cause));
  };
  for (const Json& c : earlier["cases"]) {
    if (!is_ok(c)) continue;
    const std::string id = c["id"];
    if (!std::ranges::contains(planned_, id)) refuse("holds a case that is not in this sweep: " + id);
    record_["cases"].push_back(c);
  }
  if (record_["cases"].empty()) return;
  if (const std::string difference = hardware_difference(earlier, record_); !difference.empty()) {
    refuse(fmt::format("is from other hardware ({})", difference));
  }
  if (const std::string difference = build_difference(earlier, record_); !difference.empty()) {
    refuse(fmt::format("is from another build ({})", difference));
  }
  add_calibrations(record_, member(earlier, "machine", "devices"));
}

bool RecordFile::has(const std::string& id) const {
  return std::ranges::any_of(record_["cases"], [&](const Json& c) { return member(c, "id") == id; });
}

void RecordFile::add(Json c, const Json& devices) {
  add_calibrations(record_, devices);
  record_["cases"].push_back(std::move(c));
  arrange_cases(record_, planned_);
  // A pipe can take the record only once.
  if (!fs::is_other(working_)) save_to(working_);
}

std::string RecordFile::finish(bool went_well) {
  if (working_ != output_ && !went_well && !is_record_without_times(output_)) {
    save_to(working_);
    return fmt::format("Record: {}\nThat did not go well, so {} was kept as it was.\n", printable(working_.string()),
                       printable(output_.string()));
  }
  save_to(output_);
  if (working_ != output_) fs::remove(working_);
  return fmt::format("Record: {}\n", printable(output_.string()));
}

void RecordFile::save_to(const fs::path& path) const {
  write_atomically(path, [&](std::ostream& file) { file << to_text(record_); });
}

}  // namespace plumebench::harness
