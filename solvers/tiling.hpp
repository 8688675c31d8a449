// How a pipelined kernel covers a grid. Both GPU back ends have such kernels, with their own sizes.
#pragma once

#include "solvers/solver_passes.hpp"

namespace plumebench {

/// A group of threads holds a tile of one plane and marches along the last axis, with several sweeps in flight. A
/// thread holds 4 cells in x by, in 3D, 2 in y. Each sweep spoils one more cell at a tile's edge, so tiles overlap.
struct Pipeline {
  int threads = 32;
  /// How far the edge's influence reaches, in cells.
  int reach = 0;
  /// Whether a tile needs that margin beyond the sides of the grid too.
  bool margin_at_sides = false;
  /// Whether a row of threads must lie within one warp.
  bool rows_in_warps = false;
  int max_planes = 1 << 30;

  int processors = 1;
  /// Groups that a processor can hold, and that it needs to be kept busy.
  int resident_groups = 1;
  int saturating_groups = 1;
};

constexpr int kMaxLanes = 32;
constexpr int kMinLanes = 8;
constexpr int margin_x(int reach) { return ceil_div(reach, 4) * 4; }
constexpr int margin_y(int reach) { return ceil_div(reach, 2) * 2; }

/// Members are indexed x, y, march; in 2D the middle one is unused and the march is along y.
struct Tiling {
  int lanes = 0;  // threads along x
  int rows = 0;   // threads along y
  Int3 groups = {1, 1, 1};
  /// Group `g` starts at `origin + g * stride`. Along the march that is the first plane that it writes.
  Int3 origin = {};
  Int3 stride = {};
};

/// The shape and the number of planes a group with the shortest estimated time.
Tiling choose_tiling(const Grid& grid, const Pipeline& pipeline);

/// Whether the pipelined kernels handle the pass's grid. Jacobi continues the grid by one reflection; red-black sweeps
/// wrap whole threads, and need the colours to alternate across the seam.
bool can_pipeline(const Jacobi& pass);
bool can_pipeline(const Smooth& pass);

bool takes_residual(const Smooth& pass);

/// Whether continuing the grid by reflection changes any sign, as it does at a side that holds zero.
bool has_signed_images(const Operator& op);

}  // namespace plumebench
