// A thread's place in a pipelined kernel, and how such a kernel is launched. See solvers/tiling.hpp.
#pragma once

#include <algorithm>

#include "cuda/kernels/system.cuh"
#include "solvers/tiling.hpp"

namespace plumebench::cuda {

using Quad = Run<4>;

/// A 2D block is one warp, and needs no barrier. A 3D one is as large as leaves each thread 168 registers.
template <int Dim>
constexpr int kTileThreads = Dim == 2 ? kWarp : 384;

struct Tiles {
  Tiling tiling;
  Int3 cells;
  Periodic periodic;
  std::array<int, 2> margins;
  std::array<bool, 2> margin_at_sides;
  /// In values, for fields of the grid's extent. In 2D a plane is a row.
  int row_stride;
  int plane_stride;
};

template <int Dim>
struct Place {
  static constexpr int kRows = Dim - 1;  // of four cells, that a thread holds
  static constexpr int kMarch = Dim - 1;

  std::array<int, 2> in_tile;  // in threads
  std::array<int, 2> cell;     // the thread's first; y is 0 in 2D
  /// Whether a row's cells are right, in the grid, and no other block's.
  std::array<bool, kRows> owns_row;
  int first_plane;
  int end_plane;

  DEVICE explicit Place(const Tiles& tiles) {
    const Tiling& tiling = tiles.tiling;
    const int thread = threadIdx.x;
    in_tile = {Dim == 2 ? thread : thread % tiling.lanes, Dim == 2 ? 0 : thread / tiling.lanes};
    cell = {};
    bool owner = in_tile[1] < tiling.rows;
#pragma unroll
    for (int axis = 0; axis < Dim - 1; ++axis) {
      const int block = axis == 0 ? blockIdx.x : blockIdx.y;
      const int start = tiling.origin[axis] + block * tiling.stride[axis];
      cell[axis] = start + in_tile[axis] * (axis == 0 ? 4 : 2);
      const bool reaches_sides = !tiles.margin_at_sides[axis];
      const int inner = start + tiles.margins[axis];
      const bool after_low = cell[axis] >= inner || (reaches_sides && block == 0);
      const bool before_high =
          cell[axis] < inner + tiling.stride[axis] || (reaches_sides && block == tiling.groups[axis] - 1);
      owner = owner && after_low && before_high && cell[axis] < tiles.cells[axis];
    }
#pragma unroll
    for (int row = 0; row < kRows; ++row) owns_row[row] = owner && (Dim == 2 || cell[1] + row < tiles.cells[1]);
    first_plane = blockIdx.z * tiling.stride[2];
    end_plane = min(first_plane + tiling.stride[2], tiles.cells[kMarch]);
  }

  DEVICE bool owns_plane(int plane) const { return plane >= first_plane && plane < end_plane; }

  template <class T>
  DEVICE void store(const Tiles& tiles, T* field, int row, int plane, const Quad& values) const {
    if (!owns_row[row] || !owns_plane(plane)) return;
    store_run(field + (plane * tiles.plane_stride + (cell[1] + row) * tiles.row_stride + cell[0]), values);
  }
};

/// The shared memory of a block is an array of one struct a warp, each member with a slot for every lane. That keeps
/// offsets constant and accesses free of bank conflicts, for any number of warps.
template <class OfWarp>
DEVICE OfWarp& shared_of_thread(int thread) {
  extern __shared__ __align__(16) std::byte shared_bytes[];
  return reinterpret_cast<OfWarp*>(shared_bytes)[thread / kWarp];
}

/// Fills in `job.tiles`, and the threads and processors of the pipeline. A 3D block gets the shared memory of
/// `spare_warps` beyond its own, and fewer threads on a card that has too little for all.
template <int Dim, class Job>
Launch over_tiles(Device& device, void (*kernel)(Job), Job job, const Grid& grid, Pipeline pipeline,
                  std::size_t bytes_a_warp, int spare_warps = 0) {
  constexpr int kStaticSharedBytes = 1024;
  pipeline.threads = kTileThreads<Dim>;
  if (Dim == 3) {
    const std::size_t room = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - kStaticSharedBytes;
    pipeline.threads = std::min(pipeline.threads, (static_cast<int>(room / bytes_a_warp) - spare_warps) * kWarp);
  }
  const std::size_t shared_bytes = (pipeline.threads / kWarp + spare_warps) * bytes_a_warp;
  allow_shared_memory(kernel, shared_bytes);
  check(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&pipeline.resident_groups, kernel, pipeline.threads, shared_bytes),
      "sizing a launch");
  pipeline.processors = device_attribute(cudaDevAttrMultiProcessorCount);
  pipeline.saturating_groups = Dim == 2 ? std::min(pipeline.resident_groups, 8) : 1;

  const Tiling tiling = choose_tiling(grid, pipeline);
  const int pitch = row_pitch(grid.cells[0]);
  job.tiles = {.tiling = tiling,
               .cells = grid.cells,
               .periodic = grid.periodic,
               .margins = {margin_x(pipeline.reach), margin_y(pipeline.reach)},
               .margin_at_sides = {tiling.origin[0] < 0, tiling.origin[1] < 0},
               .row_stride = Dim == 3 ? pitch : 0,
               .plane_stride = Dim == 3 ? pitch * grid.cells[1] : pitch};
  const dim3 blocks(tiling.groups[0], tiling.groups[1], tiling.groups[2]);
  return launch_of(device, kernel, {blocks, dim3(pipeline.threads), shared_bytes}, job);
}

}  // namespace plumebench::cuda
