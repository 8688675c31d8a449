// A thread's place in a fused kernel, and how such a kernel is launched. See solvers/tiling.hpp.
#pragma once

#include <algorithm>

#include "cuda/kernels/system.cuh"
#include "solvers/tiling.hpp"

namespace plumebench::cuda {

using Quad = Run<4>;

/// As many as leave each thread 128 and 168 registers.
constexpr int kPatchThreads = 512;
constexpr int kPipelineThreads = 384;

struct Tiles {
  Tiling tiling;
  Int3 cells;
  Periodic periodic;
  std::array<int, 2> margins;
  /// In values, for fields of the grid's extent.
  int row_stride;
  int plane_stride;
  /// How many blocks after this one comes the block that takes its place.
  int blocks_at_once = 0;

  Tiles() = default;
  Tiles(const Grid& grid, const Overlap& overlap, const Tiling& chosen)
      : tiling(chosen),
        cells(grid.cells),
        periodic(grid.periodic),
        margins{overlap.margin(0), overlap.margin(1)},
        row_stride(row_pitch(cells[0])),
        plane_stride(row_stride * cells[1]) {}

  dim3 blocks() const { return dim3(tiling.groups[0], tiling.groups[1], tiling.groups[2]); }

  /// The index that this one stands for, or a negative number outside the grid.
  DEVICE int grid_index(int axis, int index) const {
    index = wrapped(index, cells[axis], periodic[axis]);
    return index < cells[axis] ? index : -1;
  }
};

struct Span {
  int begin;
  int end;

  DEVICE bool holds(int index) const { return index >= begin && index < end; }
};

struct Place {
  std::array<int, 2> in_tile;  // in threads
  std::array<int, 2> corner;   // of the tile
  std::array<int, 2> cell;     // the thread's first
  /// The rows and planes in which its cells are right, in the grid, and no other block's.
  Span rows;
  Span planes;

  DEVICE Place(const Tiles& tiles, int lanes, int thread_rows) {
    const Tiling& tiling = tiles.tiling;
    in_tile = {static_cast<int>(threadIdx.x) % lanes, static_cast<int>(threadIdx.x) / lanes};
    Span owned[2];
#pragma unroll
    for (int axis = 0; axis < 2; ++axis) {
      const int block = axis == 0 ? blockIdx.x : blockIdx.y;
      corner[axis] = tiling.origin[axis] + block * tiling.stride[axis];
      cell[axis] = corner[axis] + in_tile[axis] * (axis == 0 ? 4 : thread_rows);
      const int inner = corner[axis] + tiles.margins[axis];
      owned[axis] = {block == 0 ? 0 : inner,
                     block == tiling.groups[axis] - 1 ? tiles.cells[axis] : inner + tiling.stride[axis]};
    }
    rows = owned[0].holds(cell[0]) && in_tile[1] < tiling.rows ? owned[1] : Span{0, 0};
    planes.begin = blockIdx.z * tiling.stride[2];
    planes.end = min(planes.begin + tiling.stride[2], tiles.cells[2]);
  }

  DEVICE bool owns_row(int row) const { return rows.holds(cell[1] + row); }
  DEVICE int index(const Tiles& tiles, int row, int plane = 0) const {
    return plane * tiles.plane_stride + (cell[1] + row) * tiles.row_stride + cell[0];
  }
  /// With zeros in the row's padding.
  DEVICE Quad padded(const Tiles& tiles, const Quad& values) const {
    return Quad::of([&](int i) { return i == 0 || cell[0] + i < tiles.cells[0] ? values[i] : 0; });
  }
};

/// A patch leaves memory idle while it is swept, so it asks for the inputs of the patch that will follow it.
template <class T>
DEVICE void prefetch_later_patch(const Tiles& tiles, int thread_rows, const T* rhs, const T* from) {
  constexpr int kLine = 128 / sizeof(T);
  constexpr int kLinesInRow = 4 * kWarp / kLine;
  const unsigned block = blockIdx.y * gridDim.x + blockIdx.x + tiles.blocks_at_once;
  if (block >= gridDim.x * gridDim.y) return;
  const int lane = threadIdx.x % kWarp;
  const int row = lane / kLinesInRow;
  const int x = tiles.tiling.origin[0] + block % gridDim.x * tiles.tiling.stride[0] + lane % kLinesInRow * kLine;
  const int y =
      tiles.tiling.origin[1] + block / gridDim.x * tiles.tiling.stride[1] + threadIdx.x / kWarp * thread_rows + row;
  if (row >= thread_rows || x < 0 || x >= tiles.cells[0] || y < 0 || y >= tiles.cells[1]) return;
  prefetch_to_l2(rhs + (y * tiles.row_stride + x));
  if (from != nullptr) prefetch_to_l2(from + (y * tiles.row_stride + x));
}

/// Calls `kernel_for` with the rows that a thread holds as a constant, and launches what it gives.
template <class Job, class Fused, class KernelFor>
Launch over_patches(Device& device, Job job, const Fused& pass, const KernelFor& kernel_for) {
  const Grid grid = grid_of(pass);
  const Patches patches{kPatchThreads, device_attribute(cudaDevAttrMultiProcessorCount)};
  job.tiles = {grid, overlap_of(pass), choose_tiling(grid, overlap_of(pass), patches)};
  job.tiles.blocks_at_once = (kPatchThreads / kWarp / job.tiles.tiling.rows) * patches.processors;
  return with_constant<Patches::kThreadRows[0], Patches::kThreadRows[1]>(job.tiles.tiling.thread_rows, [&](auto rows) {
    return launch_of(device, kernel_for(rows), {job.tiles.blocks(), dim3(kWarp * job.tiles.tiling.rows)}, job);
  });
}

/// A pipeline's shared memory is an array of one struct a warp, each member with a slot for every lane. That keeps
/// offsets constant and accesses free of bank conflicts, for any number of warps.
template <class OfWarp>
DEVICE OfWarp& shared_of_thread(int thread) {
  extern __shared__ __align__(16) std::byte shared_bytes[];
  return reinterpret_cast<OfWarp*>(shared_bytes)[thread / kWarp];
}

/// A block gets the shared memory of `spare_warps` beyond its own, and fewer threads on a card that has too little.
template <class OfWarp, class Job, class Fused>
Launch over_pipelines(Device& device, void (*kernel)(Job, Turn), Job job, const Fused& pass, Pipeline pipeline,
                      int spare_warps = 0) {
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
  const int room =
      (device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - attributes.sharedSizeBytes) / sizeof(OfWarp);
  pipeline.threads = std::min(pipeline.threads, (room - spare_warps) * kWarp);
  pipeline.processors = device_attribute(cudaDevAttrMultiProcessorCount);
  const std::size_t shared_bytes = (pipeline.threads / kWarp + spare_warps) * sizeof(OfWarp);
  allow_shared_memory(kernel, shared_bytes);
  const Grid grid = grid_of(pass);
  job.tiles = {grid, overlap_of(pass), choose_tiling(grid, overlap_of(pass), pipeline)};
  return launch_of(device, kernel, {job.tiles.blocks(), dim3(pipeline.threads), shared_bytes}, job);
}

}  // namespace plumebench::cuda
