#include "harness/user_kernel/check_record.hpp"

#include <fmt/format.h>

#include <numeric>

#include "harness/record/reader.hpp"
#include "harness/record/text_table.hpp"
#include "harness/scenario/hash.hpp"

namespace plumebench::harness::user {
namespace {

std::string hash_of_work(const Task& task) {
  std::vector<double> numbers = {static_cast<double>(task.edges), static_cast<double>(task.advection),
                                 static_cast<double>(task.layout)};
  for (const auto& [name, value] : task.parameters) numbers.push_back(value);
  return hash_of(numbers);
}

std::vector<std::string> parameters_of(const Task& task) {
  switch (task.stage) {
    case Stage::advect:
      return {"dt", "cell_size", "velocity_decay", "decay", "cooling", "ambient"};
    case Stage::buoyancy:
      return {"dt", "thermal_lift", "density_weight", "ambient"};
    case Stage::confinement:
      return {"dt", "cell_size", "confinement", "epsilon"};
    case Stage::jacobi:
      return {"cell_size", "omega"};
    case Stage::gauss_seidel:
      return {"cell_size", "omega", "colour"};
    default:
      return {"cell_size"};
  }
}

}  // namespace

Json check_case(const std::string& file_name, const Job& job, const Int3& cells, const std::string& kernels,
                const Measurement& measurement, bool software) {
  const Task& task = job.task;
  const bool own = kernels == "user";
  const std::size_t output = *job.outputs.begin();
  const bool image = own && job.interface.stores[job.interface.variables[output].store].is_texture();
  const Case c{.target = {.api = job.interface.api,
                          .storage = image ? glsl::Storage::image : glsl::Storage::buffer,
                          .rounding = own ? task.rounding : glsl::Rounding::nearest},
               .scenario = {.name = printable(file_name),
                            .dimensions = task.dimensions,
                            .cells = cells,
                            .precision = job.format_of(output) == Format::fp16 ? Precision::fp16 : Precision::fp32},
               .hash = hash_of_work(task)};
  Json json = case_json(c, measurement, software);
  json["id"] =
      fmt::format("check/{}/{}/{}/{}/{}/{}/{}", c.scenario.name, spelling(task.stage), spelling(cells, task.dimensions),
                  spelling(c.target.api), kernels, spelling(c.scenario.precision), c.hash);
  json["kernels"] = kernels;
  json["stage"] = spelling(task.stage);
  for (const char* key : {"solver", "outcome", "iterations", "residual", "residual_history", "passes_checked",
                          "rounding_bias", "setup_ms", "memory_bytes", "memory_bytes_per_cell"}) {
    json.erase(key);
  }
  return json;
}

void fail_user_cases(Json& record, const std::string& reason) {
  for (Json& c : record["cases"]) {
    if (c["kernels"] != "user") continue;
    for (const char* key : {"time_ms", "clock", "error", "launches", "bytes"}) c.erase(key);
    c["status"] = spelling(Status::failed);
    c["reason"] = reason;
  }
}

std::string describe(const Job& job) {
  const Task& task = job.task;
  std::string text = fmt::format("{} in {}D: {}, edges {}, {} rounding", spelling(task.stage), task.dimensions,
                                 spelling(task.layout), spelling(task.edges), spelling(task.rounding));
  if (task.stage == Stage::advect)
    text += fmt::format(", {}, {} sampling", spelling(task.advection), spelling(task.sampling));
  std::vector<std::string> given;
  std::vector<std::string> assumed;
  for (const std::string& name : parameters_of(task)) {
    const std::string value = name == "colour" && job.both_colours ? "0 and 1"
                              : name == "epsilon" && task.any_small_epsilon
                                  ? "up to 1e-4"
                                  : fmt::format("{:g}", task.parameters.at(name));
    (job.stated.contains(name) ? given : assumed).push_back(fmt::format("{} {}", name, value));
  }
  if (!given.empty()) text += fmt::format(". With {}", fmt::join(given, ", "));
  if (!assumed.empty()) text += fmt::format(". Not bound or set, so taken as {}", fmt::join(assumed, ", "));
  return text + ".";
}

std::string format_times(const Json& record) {
  std::vector<Column> columns = {{"grid"}, {"kernel"}, {"ms", true}, {"GB/s", true}, {"B/cell", true}, {"error", true}};
  std::string notes;
  for (const Json& c : record["cases"]) {
    const std::string name = c["kernels"] == "user" ? "yours" : text_or(c["kernels"]);
    if (!is_ok(c)) {
      notes += wrapped(fmt::format("Our {} kernel has no time: {}", name, text_or(c["reason"])));
      continue;
    }
    const std::vector<int> grid = c["grid"];
    const double ms = c["time_ms"]["median"];
    const double bytes = c["bytes"];
    const double cells = std::accumulate(grid.begin(), grid.end(), 1.0, std::multiplies());
    const std::array row = {fmt::format("{}", fmt::join(grid, "x")),
                            name,
                            fmt::format("{:.3g}", ms),
                            fmt::format("{:.4g}", bytes / ms / 1e6),
                            fmt::format("{:.1f}", bytes / cells),
                            fmt::format("{:.1e}", c["error"]["kernel"].get<double>())};
    for (std::size_t i = 0; i < row.size(); ++i) columns[i].cells.push_back(row[i]);
  }
  return fmt::format("{}\n{}", fmt::join(aligned_lines(columns), "\n"), notes);
}

}  // namespace plumebench::harness::user
