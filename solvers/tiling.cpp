#include "solvers/tiling.hpp"

#include <algorithm>
#include <limits>

namespace plumebench {
namespace {

/// More than any kernel's reach and prefetch.
constexpr int kShortestContinuedAxis = 16;

/// Fills in one axis of the tiling, or returns false if the margins leave nothing of the tile.
bool cover(Tiling& tiling, int axis, int cells, int width, int margin, bool margin_at_sides) {
  const int stride = width - 2 * margin;
  tiling.origin[axis] = margin_at_sides ? -margin : 0;
  tiling.stride[axis] = stride;
  if (!margin_at_sides && cells <= width) return true;
  if (stride <= 0) return false;
  tiling.groups[axis] = ceil_div(margin_at_sides ? cells : cells - 2 * margin, stride);
  return true;
}

double estimated_time(const Tiling& tiling, const Pipeline& pipeline) {
  constexpr int kSetUpInPlanes = 3;
  const auto groups = static_cast<int>(cell_count(tiling.groups));
  int each = std::max(ceil_div(groups, pipeline.processors), pipeline.saturating_groups);
  if (each > pipeline.resident_groups) each = ceil_div(each, pipeline.resident_groups) * pipeline.resident_groups;
  // Between equals, wider tiles read longer runs of memory.
  return each * (tiling.stride[2] + 2.0 * pipeline.reach + kSetUpInPlanes) * (1 + 0.5 / tiling.lanes);
}

}  // namespace

Tiling choose_tiling(const Grid& grid, const Pipeline& pipeline) {
  const bool flat = grid.dimensions == 2;
  const int planes = grid.cells[grid.dimensions - 1];
  Tiling best;
  double best_time = std::numeric_limits<double>::infinity();
  for (int lanes = flat ? kMaxLanes : kMinLanes; lanes <= kMaxLanes; ++lanes) {
    if (pipeline.rows_in_warps && kMaxLanes % lanes != 0) continue;
    Tiling tiling{.lanes = lanes, .rows = pipeline.threads / lanes};
    const auto margin_at_sides = [&](int axis) { return pipeline.margin_at_sides || grid.periodic[axis]; };
    if (!cover(tiling, 0, grid.cells[0], 4 * lanes, margin_x(pipeline.reach), margin_at_sides(0))) continue;
    if (!flat && !cover(tiling, 1, grid.cells[1], 2 * tiling.rows, margin_y(pipeline.reach), margin_at_sides(1)))
      continue;
    for (int stride = 2; stride <= std::min(planes + 1, pipeline.max_planes); stride += 2) {
      tiling.stride[2] = stride;
      tiling.groups[2] = ceil_div(planes, stride);
      if (const double time = estimated_time(tiling, pipeline); time < best_time) {
        best_time = time;
        best = tiling;
      }
    }
  }
  return best;
}

bool can_pipeline(const Jacobi& pass) {
  const Grid& grid = pass.system.level.op.grid;
  return *std::min_element(grid.cells.begin(), grid.cells.begin() + grid.dimensions) >= kShortestContinuedAxis;
}

bool can_pipeline(const Smooth& pass) {
  const Grid& grid = pass.system.level.op.grid;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const int cells = grid.cells[axis];
    if (grid.periodic[axis] && (cells < kShortestContinuedAxis || cells % (axis == 0 ? 4 : 2) != 0)) return false;
  }
  return cell_count(grid.cells) > 1;  // a lone cell may have no divisor
}

bool has_signed_images(const Operator& op) {
  return std::ranges::any_of(op.ghosts, [](const Ghost& ghost) { return ghost.factor != 1; });
}

bool takes_residual(const Smooth& pass) { return pass.coarse_rhs || pass.residual_squares; }

}  // namespace plumebench
