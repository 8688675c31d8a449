#include "harness/files/dump.hpp"

#include "harness/files/npy.hpp"
#include "harness/files/output.hpp"
#include "harness/files/picture.hpp"
#include "harness/measure/flow_analysis.hpp"

namespace plumebench::harness {

void prepare_dump(const std::filesystem::path& folder, std::span<const std::filesystem::path> inputs) {
  require_writable(folder / "pressure.npy");
  for (const std::string name :
       {"u", "v", "w", "pressure", "density", "temperature", "red", "green", "blue", "vorticity", "rhs"}) {
    require_not_an_input(folder / (name + ".npy"), inputs);
  }
}

void dump_flow(const std::filesystem::path& folder, const Scenario& scenario, const FlowState& flow) {
  require_writable(folder / "pressure.npy");
  for (const auto& [name, field] : flow) write_npy(folder / (name + ".npy"), field, scenario.dimensions);
  if (!flow.contains("temperature")) {
    write_npy(folder / "temperature.npy",
              {scenario.cells, std::vector(cell_count(scenario.cells), scenario.fluid.ambient)}, scenario.dimensions);
  }
  write_npy(folder / "vorticity.npy", vorticity_of(scenario, flow), scenario.dimensions);
  write_picture(folder / "density.png", flow);
}

void dump_solve(const std::filesystem::path& folder, SolvedSystem system) {
  require_writable(folder / "pressure.npy");
  const Grid& grid = system.op.grid;
  write_npy(folder / "pressure.npy", {grid.cells, std::move(system.x)}, grid.dimensions);
  write_npy(folder / "rhs.npy", {grid.cells, std::move(system.rhs)}, grid.dimensions);
}

}  // namespace plumebench::harness
