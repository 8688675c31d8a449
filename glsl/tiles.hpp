// Dispatching a fused shader over its tiles. See solvers/tiling.hpp.
#pragma once

#include "glsl/kernel.hpp"
#include "solvers/tiling.hpp"

namespace plumebench::glsl {

bool is_flat(const auto& pass) { return grid_of(pass).dimensions == 2; }

/// Groups exchange through shared memory, of which OpenGL promises only 32 KiB.
inline bool has_roomy_groups() { return gl_integer(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE) >= GLint64{48} * 1024; }

/// The largest group that leaves each thread all the registers that NVIDIA's cards can give it.
constexpr int kPipelineThreads = 256;

/// What smooth_pipeline.comp's table of planes holds. It also keeps llvmpipe under its limit on a shader's loops.
constexpr int kMaxSmoothPlanes = 256;

/// For a pipeline that needs fewer registers.
inline int light_pipeline_threads() { return has_roomy_groups() ? 384 : kPipelineThreads; }

/// For a shader that includes tile.glsl.
template <class Fused>
Launch over_tiles(const Device& device, Kernel& kernel, const Fused& pass, Pipeline pipeline) {
  const Grid grid = grid_of(pass);
  const Overlap overlap = overlap_of(pass);
  pipeline.processors = device.context.processors();
  Patches patches{device.context.has_warps() ? 512 : 256, pipeline.processors};
  // Each size is another shader, and in software compiling one outweighs what it saves.
  if (device.context.info().software) patches.least_threads = patches.most_threads;
  const Tiling tiling = is_flat(pass) ? choose_tiling(grid, overlap, patches) : choose_tiling(grid, overlap, pipeline);

  kernel.define("ROWS", tiling.thread_rows).uniform("margins", {overlap.margin(0), overlap.margin(1), 0});
  kernel.uniform("tile_threads", {tiling.lanes, tiling.rows, 1}).uniform("tile_cells", grid.cells);
  kernel.uniform("tile_origin", tiling.origin).uniform("tile_stride", tiling.stride);
  return kernel.over_groups(tiling.groups, {is_flat(pass) ? tiling.lanes * tiling.rows : pipeline.threads, 1, 1});
}

}  // namespace plumebench::glsl
