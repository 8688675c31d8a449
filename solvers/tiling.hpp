// How the fused kernels cover a grid. Both GPU back ends have such kernels, with their own sizes.
//
// A group of threads keeps a tile in registers through several sweeps. Each sweep spoils one more cell at a tile's
// edge, so tiles overlap. A thread holds rows of 4 cells.
#pragma once

#include "solvers/flow_passes.hpp"
#include "solvers/network_passes.hpp"
#include "solvers/solver_passes.hpp"

namespace plumebench {

struct Overlap {
  /// How far the edge's influence reaches, in cells.
  int reach = 0;
  /// Whether a tile needs that margin beyond the sides of the grid too.
  bool at_sides = false;

  /// Tiles start on a multiple of this many rows, which in 3D is what a thread holds.
  int rows = 2;

  [[nodiscard]] constexpr int margin(int axis) const {
    return axis == 0 ? ceil_div(reach, 4) * 4 : ceil_div(reach, rows) * rows;
  }
};

/// Jacobi continues the grid by its mirror image, and red-black sweeps by zeros.
Overlap overlap_of(const Jacobi& pass);
Overlap overlap_of(const Smooth& pass);

constexpr int kForcesReach = 3;
inline Overlap overlap_of(const Forces& /*pass*/) { return {.reach = kForcesReach, .rows = 1}; }

constexpr int kNetworkReach = 2 * NetworkSmooth::kCycleSweeps;
inline Overlap overlap_of(const NetworkSmooth& /*pass*/) { return {.reach = kNetworkReach}; }

/// What the tiles must cover.
inline Grid grid_of(const NetworkSmooth& pass) { return pass.system.network.grid; }
inline Grid grid_of(const Jacobi& pass) { return pass.system.level.op.grid; }
inline Grid grid_of(const Smooth& pass) { return pass.system.level.op.grid; }
Grid grid_of(const Forces& pass);

struct Tiling {
  int lanes = 0;        // threads along x
  int rows = 0;         // threads along y
  int thread_rows = 2;  // rows that a thread holds
  Int3 groups = {1, 1, 1};
  /// Group `g` starts at `origin + g * stride`. Along z that is the first plane that it writes.
  Int3 origin = {};
  Int3 stride = {};
};

constexpr int kMinLanes = 8;
constexpr int kMaxLanes = 32;

/// Of an array with a slot for each thread of a pipeline and a border around them: rows of `lanes + 1`.
constexpr int bordered_slots(int threads) { return threads + threads / kMinLanes + 3 * (kMaxLanes + 1); }

/// In 2D a tile is a *patch*, `kMaxLanes` threads wide, that is loaded, swept and stored.
struct Patches {
  /// Many rows a thread waste least on overlap, and few spread a small grid over the whole card.
  static constexpr std::array kThreadRows = {2, 8};

  int most_threads = 512;
  int processors = 1;
  int least_threads = kMaxLanes;
};

/// In 3D a group holds a tile of one plane and marches along z, with several sweeps in flight: a *pipeline*.
struct Pipeline {
  int threads = 0;
  /// Whether a row of threads must lie within one warp.
  bool rows_in_warps = false;
  int max_planes = 1 << 30;
  int processors = 1;
};

/// The shape with the shortest estimated time.
Tiling choose_tiling(const Grid& grid, const Overlap& overlap, const Patches& patches);
Tiling choose_tiling(const Grid& grid, const Overlap& overlap, const Pipeline& pipeline);

/// Whether tiles can continue the pass's grid beyond its sides. Jacobi takes one reflection; red-black sweeps wrap
/// whole threads, and need the colours to alternate across the seam.
bool can_tile(const Jacobi& pass);
bool can_tile(const Smooth& pass);
/// Only in 3D.
bool can_tile(const Forces& pass);
/// Only in 3D, and on the finest level. A transfer between levels also needs every parent to be its node's block.
bool can_tile(const NetworkSmooth& pass);

/// That, and whether the margins leave enough of a patch to be worth it.
template <class Fused>
bool fits_patches(const Fused& pass) {
  // A small grid is bound by its launches, and a large one by the work that overlap repeats.
  const int longest_reach = cell_count(grid_of(pass).cells) <= (1 << 19) ? 20 : 16;
  return can_tile(pass) && overlap_of(pass).reach <= longest_reach;
}

/// Whether it gathers so many cubes of velocity that a *brick* of cells should keep the velocity around it at hand.
bool suits_bricks(const Advect& pass);
/// The speed under which no trace from a brick leaves a halo of this many cells.
double fastest_within(const Advect& pass, int halo);

bool takes_residual(const Smooth& pass);

/// Whether continuing the grid by reflection changes any sign, as it does at a side that holds zero.
bool has_signed_images(const Operator& op);

}  // namespace plumebench
