#include "harness/files/dump.hpp"

#include <future>
#include <ostream>

#include "harness/files/npy.hpp"
#include "harness/files/output.hpp"
#include "harness/files/vti.hpp"
#include "harness/measure/flow_analysis.hpp"
#include "harness/pictures/painter.hpp"
#include "harness/scenario/geometry.hpp"
#include "solvers/host_values.hpp"
#include "solvers/obstacles.hpp"

namespace plumebench::harness {
namespace {

/// What is written beside the fields that a flow carries.
FlowState derived_fields(const Scenario& scenario, const FlowState& flow) {
  FlowState derived;
  derived["vorticity"] = vorticity_of(scenario, flow);
  if (const auto solids = solids_of(scenario)) derived["solid"] = field_of(*solids);
  if (!flow.contains("temperature")) {
    derived["temperature"] = {scenario.cells, std::vector(cell_count(scenario.cells), scenario.fluid.ambient)};
  }
  return derived;
}

void add_npy(FileGroup& files, const std::filesystem::path& path, const HostField& field, int dimensions) {
  files.add(path, [&](std::ostream& stream) { write_npy(stream, field, dimensions); });
}

}  // namespace

void prepare_dump(const std::filesystem::path& folder, std::span<const std::filesystem::path> inputs) {
  require_writable(folder / "pressure.npy");
  for (const std::string name :
       {"u", "v", "w", "pressure", "density", "temperature", "red", "green", "blue", "vorticity", "solid", "rhs"}) {
    require_not_an_input(folder / (name + ".npy"), inputs);
  }
}

void dump_flow(const std::filesystem::path& folder, const Scenario& scenario, const FlowState& flow) {
  require_writable(folder / "pressure.npy");
  FlowState derived;
  FileGroup files;
  // A disk is fastest with several files at once, and works while the rest is computed.
  std::vector<std::future<void>> writes;
  const auto start_writing = [&](const FlowState& fields) {
    for (const auto& [name, field] : fields) {
      writes.push_back(std::async(std::launch::async, add_npy, std::ref(files), folder / (name + ".npy"),
                                  std::cref(field), scenario.dimensions));
    }
  };
  start_writing(flow);
  derived = derived_fields(scenario, flow);
  start_writing(derived);
  const Look look{.pixels = std::clamp(std::ranges::max(scenario.cells), 512, kMaxPixels)};
  const std::string picture = encode_png(Painter().paint(scenario, flow, look));
  files.add(folder / "density.png", [&](std::ostream& stream) { stream << picture; });
  for (std::future<void>& write : writes) write.get();
  files.publish();
}

void dump_vti(const std::filesystem::path& path, const Scenario& scenario, const FlowState& flow) {
  FlowState scalars = derived_fields(scenario, flow);
  for (const auto& [name, field] : flow) {
    if (name != "u" && name != "v" && name != "w") scalars[name] = {field.extent, copy_of(field.values)};
  }
  write_vti(path, scenario, scalars, centred_velocity(scenario, flow));
}

void dump_solve(const std::filesystem::path& folder, SolvedSystem system) {
  require_writable(folder / "pressure.npy");
  const Grid& grid = system.op.grid;
  FileGroup files;
  add_npy(files, folder / "pressure.npy", {grid.cells, std::move(system.x)}, grid.dimensions);
  add_npy(files, folder / "rhs.npy", {grid.cells, std::move(system.rhs)}, grid.dimensions);
  if (system.op.solids) add_npy(files, folder / "solid.npy", field_of(*system.op.solids), grid.dimensions);
  files.publish();
}

}  // namespace plumebench::harness
