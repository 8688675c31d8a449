#include "harness/scenario/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/scenario/input.hpp"
#include "harness/scenario/names.hpp"
#include "solvers/host_values.hpp"
#include "solvers/memory.hpp"
#include "solvers/obstacles.hpp"

namespace plumebench::harness {
namespace {

/// No command runs in less host memory than this.
constexpr std::size_t kLeastHostBytesACell = 7 * sizeof(double);

bool has_fluid(const Solids& solids) { return std::ranges::contains(solids.matter, Matter::fluid); }

double least_width(const Obstacle& obstacle, int dimensions) {
  if (obstacle.shape == Shape::mask) return HUGE_VAL;
  return obstacle.shape == Shape::box ? std::ranges::min(std::span(obstacle.size).first(dimensions))
                                      : 2 * obstacle.radius;
}

}  // namespace

std::shared_ptr<const Solids> mask_from(const HostField& values, int dimensions, const std::filesystem::path& source) {
  Solids mask{values.extent, std::vector<Matter>(values.values.size())};
  for (std::size_t index = 0; index < mask.matter.size(); ++index) {
    if (std::isnan(values.values[index])) {
      const Int3 cell = cell_at(mask.extent, index);
      throw InputError(fmt::format("'{}' is NaN at cell ({}), which is neither solid nor fluid", source.string(),
                                   fmt::join(std::span(cell).first(dimensions), ", ")));
    }
    mask.matter[index] = values.values[index] == 0 ? Matter::fluid : Matter::solid;
  }
  if (!has_fluid(mask))
    throw InputError(fmt::format("'{}' is solid everywhere; fluid is zero or false", source.string()));
  return std::make_shared<const Solids>(std::move(mask));
}

HostField field_of(const Solids& solids) {
  HostField field{solids.extent, std::vector<double>(solids.matter.size())};
  std::ranges::transform(solids.matter, field.values.begin(), [](Matter matter) { return matter != Matter::fluid; });
  return field;
}

void clear_solid_cells(const Solids& solids, std::span<double> values) {
#pragma omp parallel for if (values.size() >= kParallelValues)
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (solids.matter[index] != Matter::fluid) values[index] = 0;
  }
}

std::string geometry_fault(const Scenario& scenario) {
  if (scenario.obstacles.empty() || cell_count(scenario.cells) * kLeastHostBytesACell > available_host_memory()) {
    return {};
  }
  const std::shared_ptr<const Solids> solids = solids_of(scenario);
  const std::string grid = spelling(scenario.cells, scenario.dimensions);
  if (!has_fluid(*solids)) return fmt::format("on {} the obstacles leave no fluid", grid);
  const std::optional<TrappedInflow> trapped = trapped_inflow(scenario, *solids);
  if (!trapped) return {};
  return fmt::format(
      "on {} the obstacles leave the inflow at '{}' no way out: a net volume of {:.3g} per unit time enters fluid that "
      "reaches no open side. A gap narrower than a cell may have closed",
      grid, side_names().at(trapped->side), trapped->rate);
}

std::string thickening_note(const Scenario& scenario) {
  const auto is_thin = [&](const Obstacle& obstacle) {
    return least_width(obstacle, scenario.dimensions) < scenario.cell_size * (1 - 1e-9);
  };
  const auto first = std::ranges::find_if(scenario.obstacles, is_thin);
  if (first == scenario.obstacles.end()) return {};
  const auto others = std::count_if(first + 1, scenario.obstacles.end(), is_thin);
  return fmt::format("on {}, obstacle[{}] is thinner than a cell ({:.3g} against {:.3g}) and was thickened to one{}",
                     spelling(scenario.cells, scenario.dimensions), first - scenario.obstacles.begin(),
                     least_width(*first, scenario.dimensions), scenario.cell_size,
                     others > 0 ? fmt::format("; so were {} more", others) : "");
}

}  // namespace plumebench::harness
