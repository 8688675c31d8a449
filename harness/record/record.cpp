#include "harness/record/record.hpp"

#include <fmt/chrono.h>

#include <sstream>

#include "harness/cases/nvml.hpp"
#include "harness/record/build_info.hpp"
#include "harness/record/reader.hpp"

namespace plumebench::harness {
namespace {

Json grid_json(const Int3& cells, int dimensions) { return std::vector(cells.begin(), cells.begin() + dimensions); }

Json fields_json(const FieldDifferences& fields) {
  return {{"velocity", fields.velocity}, {"density", fields.density}, {"temperature", fields.temperature}};
}

void add_drift(Json& json, const Drift& drift, double dt) {
  if (drift.series.empty()) {
    json["drift"]["reason"] = drift.reason;
    return;
  }
  double largest = 0;
  json["drift"]["steps"] = drift.series.back().step;
  for (const auto& [step, integrals, fields] : drift.series) {
    largest = std::max(largest, integrals.largest());
    json["drift"]["series"].push_back({{"step", step},
                                       {"time", step * dt},
                                       {"mass", integrals.mass},
                                       {"kinetic_energy", integrals.kinetic_energy},
                                       {"enstrophy", integrals.enstrophy},
                                       {"centroid", integrals.centroid},
                                       {"fields", fields_json(fields)}});
  }
  json["error"]["drift"] = largest;
}

Json identity_json(const Case& c) {
  const Scenario& scenario = c.scenario;
  Json json = {{"id", id_of(c)},
               {"scenario", scenario.name},
               {"scenario_hash", c.hash},
               {"grid", grid_json(scenario.cells, scenario.dimensions)}};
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
    if (m.gate_grid)
      json["gate_grid"] = std::vector(m.gate_grid->begin(), m.gate_grid->begin() + c.scenario.dimensions);
    json["diffusion_stalled"] = m.diffusion_stalled;
    if (m.drift) add_drift(json, *m.drift, c.scenario.dt);
    return;
  }
  if (m.geometry) json.update({{"solid_cells", m.geometry->solid_cells}, {"regions", m.geometry->regions}});
  // In one piece of fluid, the built-in noise has zero mean by its definition.
  if (c.rhs || (m.geometry && m.geometry->regions > 1)) json["rhs_mean_removed"] = m.rhs_mean_removed;
}

void add_costs(Json& json, const Case& c, const Measurement& m) {
  json["setup_ms"] = m.setup_ms;
  json["memory_bytes"] = m.memory_bytes;
  json["memory_bytes_per_cell"] =
      static_cast<double>(m.memory_bytes) / static_cast<double>(cell_count(c.scenario.cells));
  Stage total;
  Json stages = Json::array();
  for (const auto& [pass, level, launches, bytes, ms] : m.stages) {
    total.launches += launches;
    total.bytes += bytes;
    if (ms)
      stages.push_back({{"pass", pass}, {"level", level}, {"time_ms", *ms}, {"launches", launches}, {"bytes", bytes}});
  }
  json["launches"] = total.launches;
  json["bytes"] = total.bytes;
  if (!stages.empty()) json["stages"] = stages;
}

Json time_json(const std::vector<double>& samples, std::vector<double> raw, int batch) {
  Json json = {{"median", median_of(samples)}, {"p95", quantile_of(raw, 0.95)}};
  if (samples.size() > 1 && std::ranges::min(samples) > 0) {
    const auto [low, high] = median_interval(samples);
    json["interval"] = {low, high};
  }
  // Timers have no more digits than this, and batches are most of a record.
  for (double& ms : raw) ms = std::stod(fmt::format("{:.6g}", ms));
  json.update({{"samples", samples}, {"raw", raw}, {"batch", batch}});
  return json;
}

Json clock_json(const Timing& timing) {
  Json json = {{"state", spelling(judge_clock(timing.clock))}, {"retries", timing.retries}};
  if (timing.clock.empty()) return json;
  const auto [lowest, highest] = std::ranges::minmax(timing.clock, {}, &ClockReading::mhz);
  json.update({{"lowest_mhz", lowest.mhz}, {"highest_mhz", highest.mhz}});
  return json;
}

void merge_clocks(Json& clock, const Json& other) {
  clock["state"] = spelling(
      std::max(parse_named<ClockState>(text_or(clock["state"])), parse_named<ClockState>(text_or(other["state"]))));
  clock["retries"] = clock["retries"].get<int>() + other["retries"].get<int>();
  if (!other.contains("lowest_mhz")) return;
  clock["lowest_mhz"] = std::min<double>(clock.value("lowest_mhz", HUGE_VAL), other["lowest_mhz"]);
  clock["highest_mhz"] = std::max<double>(clock.value("highest_mhz", 0.0), other["highest_mhz"]);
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
    const bool outside = part.starts_with('/') || part.contains("../");
    result += outside ? part.substr(part.rfind('/', part.size() - 2) + 1) : part;
    begin = end;
  }
  return result;
}

Json devices_json(const Devices& devices) {
  Json json = Json::object();
  for (const auto& [api, device] : devices.all()) {
    Json& entry = json[spelling(api)];
    if (!device.missing.empty()) {
      entry["missing"] = device.missing;
      continue;
    }
    entry = {{"name", device.info.name}, {"api", device.info.api_version}, {"software", device.info.software}};
    if (device.info.uuid && nvml::clock_of(*device.info.uuid)) entry["driver"] = nvml::driver_version();
    if (device.info.memory_bytes > 0) entry["memory_bytes"] = device.info.memory_bytes;
    if (device.info.cache_bytes > 0) entry["cache_bytes"] = device.info.cache_bytes;
    if (!device.caveat.empty()) entry["caveat"] = device.caveat;
  }
  return json;
}

Json ceilings_json(const Ceilings& ceilings) {
  return {{"copy_gb_per_s", ceilings.copy_gb_per_s}, {"launch_us", ceilings.launch_us}};
}

Json new_record(const std::vector<std::string>& arguments, const Json& devices) {
  Json command = Json::array({"plumebench"});
  for (const std::string& argument : arguments) command.push_back(without_folders(argument));
  std::string flags;
  std::istringstream words(build::kFlags);
  for (std::string word; words >> word;) flags += (flags.empty() ? "" : " ") + without_folders(word);

  return {{"format", kRecordFormat},
          {"machine",
           {{"date", fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)))},
            {"command", command},
            {"version", PLUMEBENCH_VERSION},
            {"commit", build::kCommit},
            {"compiler", build::kCompiler},
            {"flags", flags},
            {"devices", devices}}},
          {"cases", Json::array()}};
}

void add_ceilings(Json& record, Api api, const Ceilings& ceilings) {
  record["machine"]["devices"][spelling(api)].update(ceilings_json(ceilings));
}

Json case_json(const Case& c, const Measurement& measurement, bool software) {
  Json json = identity_json(c);
  json["software"] = software;
  json["status"] = spelling(measurement.status);
  if (measurement.status != Status::ok) {
    json["reason"] = without_folders(measurement.reason);
    return json;
  }
  const Timing& timing = measurement.timing;
  json["time_ms"] = time_json({timing.median}, timing.raw, timing.batch);
  if (c.target.api != Api::cpu && !software) json["clock"] = clock_json(timing);
  add_errors(json, c, measurement);
  add_costs(json, c, measurement);
  return json;
}

Json grid_study_json(std::span<const GridError> errors, int dimensions) {
  Json json = Json::object();
  for (const GridError& error : errors) {
    Json& keys = json[spelling(error.cells, dimensions)];
    keys["error"]["grid"] = error.fields.largest();
    keys["grid_study"] = {{"against", grid_json(error.finer, dimensions)},
                          {"time", error.time},
                          {"steps", error.steps},
                          {"backend", spelling(error.api)},
                          {"fields", fields_json(error.fields)}};
    if (error.order) keys["grid_study"]["order"] = *error.order;
  }
  return json;
}

void add_grid_error(Json& json, const Case& c, const Json& study) {
  const Json& keys = member(study, spelling(c.scenario.cells, c.scenario.dimensions));
  if (is_ok(json) && !keys.is_null()) json.merge_patch(keys);
}

void add_sample(Json& json, const Json& other) {
  Json& time = json["time_ms"];
  for (const char* list : {"samples", "raw"}) {
    for (const Json& ms : other["time_ms"][list]) time[list].push_back(ms);
  }
  time = time_json(time["samples"], time["raw"], time["batch"]);
  if (json.contains("clock") && other.contains("clock")) merge_clocks(json["clock"], other["clock"]);
}

void add_rates(Json& json, const Case& c, const Json& device) {
  const auto add_copy_share = [copy_gb_per_s = device.value("copy_gb_per_s", 0.0)](Json& to, double ms) {
    if (copy_gb_per_s > 0 && ms > 0) to["copy_share"] = to.value("bytes", 0.0) / ms / 1e6 / copy_gb_per_s;
  };
  const double ms = json["time_ms"]["median"];
  add_copy_share(json, ms);
  if (device.contains("cache_bytes")) json["fits_cache"] = json["memory_bytes"] <= device["cache_bytes"];
  if (json.contains("stages")) {
    for (Json& stage : json["stages"]) add_copy_share(stage, stage["time_ms"]);
  }
  if (!c.is_step() && is_relaxation(c.scenario.solver.method) && ms > 0) {
    json["updates_per_s"] =
        static_cast<double>(cell_count(c.scenario.cells)) * json.value("iterations", 0.0) / ms * 1e3;
  }
}

void add_case(Json& record, const Case& c, const Measurement& measurement, const std::string& dump_folder) {
  const Json& device = record["machine"]["devices"][spelling(c.target.api)];
  Json json = case_json(c, measurement, device.value("software", false));
  if (measurement.status == Status::ok) {
    add_rates(json, c, device);
    if (!dump_folder.empty()) json["dump"] = dump_folder;
  }
  record["cases"].push_back(std::move(json));
}

}  // namespace plumebench::harness
