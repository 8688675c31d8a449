// VTK's XML image files, and the collection that makes ParaView play them as a series. Both throw InputError.
#pragma once

#include <filesystem>
#include <span>

#include "solvers/scenario.hpp"

namespace plumebench::harness {

/// Each of `scalars`, and a vector called "velocity", as cell data in float64. All lie at the cells' centres.
void write_vti(const std::filesystem::path& path, const Scenario& scenario, const FlowState& scalars,
               std::span<const HostField> velocity);

struct SeriesEntry {
  double time = 0;
  /// Beside the collection. It is written as it is, so it must hold no markup.
  std::string file_name;
};

void write_pvd(const std::filesystem::path& path, std::span<const SeriesEntry> series);

}  // namespace plumebench::harness
