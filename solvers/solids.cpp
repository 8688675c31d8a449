#include "solvers/solids.hpp"

#include <algorithm>

#include "solvers/components.hpp"

namespace plumebench {

int Regions::region_at(std::size_t index) const {
  const auto run = std::ranges::upper_bound(runs, index, {}, &Run::end);
  return run != runs.end() && run->begin <= index ? run->region : -1;
}

Regions regions_of(const Grid& grid, const Solids& solids) {
  const Int3 rows = {1, grid.cells[1], grid.cells[2]};
  const auto columns = static_cast<std::size_t>(grid.cells[0]);
  Regions regions;
  std::vector<Regions::Run>& runs = regions.runs;
  std::vector<int> first_run = {0};  // of each row
  for (std::size_t row = 0; row < cell_count(rows); ++row) {
    const Matter* matter = solids.matter.data();
    const Matter* row_end = matter + (row + 1) * columns;
    for (const Matter* at = row_end - columns; (at = std::find(at, row_end, Matter::fluid)) != row_end;) {
      const auto begin = static_cast<std::size_t>(at - matter);
      at = std::find_if(at, row_end, [](Matter one) { return one != Matter::fluid; });
      runs.push_back({begin, static_cast<std::size_t>(at - matter)});
    }
    first_run.push_back(static_cast<int>(runs.size()));
  }

  Components components(static_cast<int>(runs.size()));
  const auto join_rows = [&](std::size_t row, std::size_t other) {
    for (int a = first_run[row], b = first_run[other]; a < first_run[row + 1] && b < first_run[other + 1];) {
      const std::size_t end_a = runs[a].end - row * columns;
      const std::size_t end_b = runs[b].end - other * columns;
      if (std::max(runs[a].begin % columns, runs[b].begin % columns) < std::min(end_a, end_b)) components.join(a, b);
      ++(end_a < end_b ? a : b);
    }
  };
  for (std::size_t row = 0; row < cell_count(rows); ++row) {
    const Int3 start = cell_at(rows, row);
    for (const int axis : {1, 2}) {
      if (const auto next = grid.across(start, high_side(axis))) join_rows(row, flat_index(rows, *next));
    }
    if (grid.periodic[0] && !solids.holds(start) && !solids.holds({grid.cells[0] - 1, start[1], start[2]})) {
      components.join(first_run[row], first_run[row + 1] - 1);
    }
  }

  regions.sides.resize(components.number());
  for (int i = 0; i < std::ssize(runs); ++i) {
    runs[i].region = components.number_of(i);
    for (int side = 0; side < 2 * grid.dimensions; ++side) {
      const Int3 end = cell_at(grid.cells, side == high_side(0) ? runs[i].end - 1 : runs[i].begin);
      if (!grid.across(end, side)) regions.sides[runs[i].region] |= 1 << side;
    }
  }
  return regions;
}

}  // namespace plumebench
