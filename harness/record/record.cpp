#include "harness/record/record.hpp"

#include <fmt/chrono.h>

#include <sstream>

#include "harness/record/build_info.hpp"

namespace plumebench::harness {
namespace {

Json devices_json(const Devices& devices) {
  Json json = Json::object();
  for (const auto& [api, device] : devices.all()) {
    Json& entry = json[spelling(api)];
    if (!device.missing.empty()) {
      entry["missing"] = device.missing;
      continue;
    }
    entry = {{"name", device.info.name}, {"api", device.info.api_version}, {"software", device.info.software}};
    if (device.info.memory_bytes > 0) entry["memory_bytes"] = device.info.memory_bytes;
    if (!device.caveat.empty()) entry["caveat"] = device.caveat;
  }
  return json;
}

Json identity_json(const Case& c) {
  const Scenario& scenario = c.scenario;
  Json json = {{"id", id_of(c)},
               {"scenario", scenario.name},
               {"scenario_hash", c.hash},
               {"grid", std::vector(scenario.cells.begin(), scenario.cells.begin() + scenario.dimensions)}};
  for (const auto& [axis, value] : axes_of(c)) json[axis] = value;
  if (!c.is_step()) return json;
  json["start"] = spelling(scenario.start);
  json["diffusion_solver"] = spelling(scenario.diffusion_solver);
  json["overrides"] = Json::object();
  for (const auto& [key, value] : c.file->overrides) json["overrides"][key] = without_folders(value);
  return json;
}

void add_errors(Json& json, const Case& c, const Measurement& m) {
  json["outcome"] = spelling(m.outcome);
  json["iterations"] = m.iterations;
  json["residual"] = m.residual;
  json["residual_history"] = m.residual_history;
  json["error"]["kernel"] = m.gate.kernel_error;
  json["passes_checked"] = m.gate.passes_checked;
  json["rounding_bias"] = m.gate.rounding_bias;
  if (c.is_step()) {
    json["error"]["projection"] = m.projection_error;
    json["error"]["divergence"] = m.divergence_left;
    json["cfl"] = m.largest_cfl;
    json["diffusion_stalled"] = m.diffusion_stalled;
  } else if (c.rhs) {
    json["rhs_mean_removed"] = m.rhs_mean_removed;
  }
}

void add_costs(Json& json, const Case& c, const Measurement& m, double copy_gb_per_s) {
  const auto add_traffic = [&](Json& to, std::size_t launches, std::size_t bytes, double ms) {
    to["launches"] = launches;
    to["bytes"] = bytes;
    if (copy_gb_per_s > 0 && ms > 0) to["copy_share"] = static_cast<double>(bytes) / ms / 1e6 / copy_gb_per_s;
  };
  const auto cells = static_cast<double>(cell_count(c.scenario.cells));
  json["setup_ms"] = m.setup_ms;
  json["memory_bytes"] = m.memory_bytes;
  json["memory_bytes_per_cell"] = static_cast<double>(m.memory_bytes) / cells;
  if (!c.is_step() && c.scenario.solver.method != Method::multigrid && m.timing.median > 0) {
    json["updates_per_s"] = cells * m.iterations / m.timing.median * 1e3;
  }

  Stage total;
  Json stages = Json::array();
  for (const Stage& stage : m.stages) {
    total.launches += stage.launches;
    total.bytes += stage.bytes;
    if (!stage.ms) continue;
    stages.push_back({{"pass", stage.pass}, {"level", stage.level}, {"time_ms", *stage.ms}});
    add_traffic(stages.back(), stage.launches, stage.bytes, *stage.ms);
  }
  add_traffic(json, total.launches, total.bytes, m.timing.median);
  if (!stages.empty()) json["stages"] = stages;
}

}  // namespace

std::string without_folders(const std::string& word) {
  constexpr const char* kSeparators = "=,\"'";
  std::string result;
  // An option of one letter may have its path attached.
  std::size_t begin = word.size() > 2 && word[0] == '-' && word[1] != '-' ? 2 : 0;
  for (result = word.substr(0, begin); begin < word.size();) {
    const std::size_t end = std::min(word.find_first_of(kSeparators, begin), word.size() - 1) + 1;
    const std::string part = word.substr(begin, end - begin);
    const bool outside = part.starts_with('/') || part.find("../") != std::string::npos;
    result += outside ? part.substr(part.rfind('/', part.size() - 2) + 1) : part;
    begin = end;
  }
  return result;
}

Json new_record(const std::vector<std::string>& arguments, const Devices& devices) {
  Json command = Json::array({"plumebench"});
  for (const std::string& argument : arguments) command.push_back(without_folders(argument));
  std::string flags;
  std::istringstream words(build::kFlags);
  for (std::string word; words >> word;) flags += (flags.empty() ? "" : " ") + without_folders(word);

  return {{"format", 1},
          {"machine",
           {{"date", fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)))},
            {"command", command},
            {"version", PLUMEBENCH_VERSION},
            {"commit", build::kCommit},
            {"compiler", build::kCompiler},
            {"flags", flags},
            {"devices", devices_json(devices)}}},
          {"cases", Json::array()}};
}

void add_ceilings(Json& record, Api api, const Ceilings& ceilings) {
  Json& device = record["machine"]["devices"][spelling(api)];
  device["copy_gb_per_s"] = ceilings.copy_gb_per_s;
  device["launch_us"] = ceilings.launch_us;
}

void add_case(Json& record, const Case& c, const Measurement& measurement, const std::string& dump_folder) {
  const Json& device = record["machine"]["devices"][spelling(c.target.api)];
  Json json = identity_json(c);
  json["software"] = device.value("software", false);
  json["status"] = spelling(measurement.status);
  if (measurement.status == Status::ok) {
    const Timing& timing = measurement.timing;
    json["time_ms"] = {{"median", timing.median},
                       {"samples", Json::array({timing.median})},
                       {"raw", timing.raw},
                       {"batch", timing.batch}};
    add_errors(json, c, measurement);
    add_costs(json, c, measurement, device.value("copy_gb_per_s", 0.0));
    if (!dump_folder.empty()) json["dump"] = dump_folder;
  } else {
    json["reason"] = without_folders(measurement.reason);
  }
  record["cases"].push_back(std::move(json));
}

}  // namespace plumebench::harness
