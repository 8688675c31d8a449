#include "solvers/tiling.hpp"

#include <algorithm>
#include <limits>

namespace plumebench {
namespace {

/// Fills in one axis of the tiling, or returns false if the margins leave nothing of the tile.
bool cover(Tiling& tiling, const Grid& grid, const Overlap& overlap, int axis) {
  const int cells = grid.cells[axis];
  const int width = axis == 0 ? 4 * tiling.lanes : tiling.thread_rows * tiling.rows;
  const int margin = overlap.margin(axis);
  const bool at_sides = overlap.at_sides || grid.periodic[axis];
  const int stride = width - 2 * margin;
  tiling.origin[axis] = at_sides ? -margin : 0;
  tiling.stride[axis] = stride;
  if (!at_sides && cells <= width) return true;
  if (stride <= 0) return false;
  tiling.groups[axis] = ceil_div(at_sides ? cells : cells - 2 * margin, stride);
  // Where it costs no more tiles, they meet on multiples of 8 cells, so that two never write to one sector of memory.
  if (axis == 0 && margin % 8 != 0 && tiling.groups[axis] * stride >= cells) tiling.origin[axis] = -margin;
  return true;
}

class Fastest {
 public:
  void offer(const Tiling& tiling, double time) {
    if (time >= time_) return;
    time_ = time;
    best_ = tiling;
  }
  [[nodiscard]] const Tiling& best() const { return best_; }

 private:
  Tiling best_;
  double time_ = std::numeric_limits<double>::infinity();
};

bool colours_wrap(const Grid& grid, int shortest_period) {
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const int cells = grid.cells[axis];
    if (grid.periodic[axis] && (cells < shortest_period || cells % (axis == 0 ? 4 : 2) != 0)) return false;
  }
  return true;
}

int groups_a_processor(const Tiling& tiling, int processors) {
  return ceil_div(static_cast<int>(cell_count(tiling.groups)), processors);
}

}  // namespace

Overlap overlap_of(const Jacobi& pass) { return {.reach = pass.sweeps, .at_sides = true}; }

// A pipeline has zeros around its tile, so from zero its first half-sweep is right even at the edge.
Overlap overlap_of(const Smooth& pass) {
  const bool first_is_right = !pass.from && grid_of(pass).dimensions == 3;
  return {.reach = 2 * pass.sweeps + (takes_residual(pass) ? 1 : 0) - (first_is_right ? 1 : 0)};
}

// Times are in that of one row of a warp. A processor runs four warps at once, and is busy with about twice as many.
Tiling choose_tiling(const Grid& grid, const Overlap& overlap, const Patches& patches) {
  constexpr int kBusyWarps = 8;
  constexpr int kThreadOverheadInRows = 2;
  Fastest fastest;
  for (const int thread_rows : Patches::kThreadRows) {
    for (int rows = patches.most_threads / kMaxLanes; rows * kMaxLanes >= patches.least_threads; --rows) {
      Tiling tiling{.lanes = kMaxLanes, .rows = rows, .thread_rows = thread_rows};
      if (!cover(tiling, grid, overlap, 0) || !cover(tiling, grid, overlap, 1)) continue;
      const int warps = ceil_div(groups_a_processor(tiling, patches.processors) * rows, 4) * 4;
      // Patches that follow each other with no second one beside them cannot load while they sweep.
      const double alone = warps > rows + 3 && 2 * rows * kMaxLanes > patches.most_threads ? 120 / 100.0 : 1;
      fastest.offer(tiling,
                    alone * (std::max(warps, kBusyWarps) + 0.01 * rows) * (thread_rows + kThreadOverheadInRows));
    }
  }
  return fastest.best();
}

// Times are in planes.
Tiling choose_tiling(const Grid& grid, const Overlap& overlap, const Pipeline& pipeline) {
  constexpr int kSetUpInPlanes = 3;
  Fastest fastest;
  for (int lanes = kMinLanes; lanes <= kMaxLanes; ++lanes) {
    if (pipeline.rows_in_warps && kMaxLanes % lanes != 0) continue;
    Tiling tiling{.lanes = lanes, .rows = pipeline.threads / lanes, .thread_rows = overlap.rows};
    if (!cover(tiling, grid, overlap, 0) || !cover(tiling, grid, overlap, 1)) continue;
    for (int stride = 2; stride <= std::min(grid.cells[2] + 1, pipeline.max_planes); stride += 2) {
      tiling.stride[2] = stride;
      tiling.groups[2] = ceil_div(grid.cells[2], stride);
      // Between equals, wider tiles read longer runs of memory.
      fastest.offer(tiling, groups_a_processor(tiling, pipeline.processors) *
                                (stride + 2 * overlap.reach + kSetUpInPlanes) * (1 + 0.5 / lanes));
    }
  }
  return fastest.best();
}

bool can_tile(const Jacobi& pass) {
  const Grid& grid = pass.system.level.op.grid;
  return *std::min_element(grid.cells.begin(), grid.cells.begin() + grid.dimensions) >= pass.sweeps;
}

bool can_tile(const Smooth& pass) {
  const Grid& grid = pass.system.level.op.grid;
  // The correction reaches a coarse cell further, and a lone cell may have no divisor.
  return colours_wrap(grid, overlap_of(pass).margin(0) + 4) && cell_count(grid.cells) > 1;
}

bool can_tile(const NetworkSmooth& pass) {
  const Network& network = pass.system.network;
  const bool transfers = pass.coarse_rhs || pass.correction;
  return network.grid.dimensions == 3 && network.face_weight == 1 && !(transfers && network.starts) &&
         colours_wrap(network.grid, 2 * kNetworkReach);
}

bool can_tile(const Forces& pass) {
  const Grid& grid = pass.buoyancy.velocity.grid;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.periodic[axis] && (grid.cells[axis] < 4 || (axis == 0 && grid.cells[0] % 4 != 0))) return false;
  }
  return grid.dimensions == 3;
}

Grid grid_of(const Forces& pass) {
  Grid samples = pass.buoyancy.velocity.grid;
  for (int axis = 0; axis < samples.dimensions; ++axis) samples.cells[axis] = pass.velocity_to[axis].extent[axis];
  return samples;
}

bool has_signed_images(const Operator& op) {
  return std::ranges::any_of(op.ghosts, [](const Ghost& ghost) { return ghost.factor != 1; });
}

bool suits_bricks(const Advect& pass) {
  return pass.velocity.grid.dimensions == 3 && pass.velocity.staggered && pass.midpoint && !pass.hardware;
}

// No sample is faster than the fastest value, but for rounding. Another component's lie half a cell further.
double fastest_within(const Advect& pass, int halo) {
  return std::min(halo - 0.01, (halo - 0.51) / std::max(pass.lookback, 1 - pass.lookback)) / pass.cells_per_speed;
}

bool takes_residual(const Smooth& pass) { return pass.coarse_rhs || pass.residual_squares; }

}  // namespace plumebench
