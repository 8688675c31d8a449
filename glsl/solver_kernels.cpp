#include "glsl/passes.hpp"
#include "solvers/tiling.hpp"

namespace plumebench::glsl {
namespace {

/// What smooth.comp's table of planes holds.
constexpr int kMaxSmoothPlanes = 256;

Kernel system_kernel(const Device& device, const char* file, const System& system) {
  const Operator& op = system.level.op;
  Kernel kernel(device, file);
  kernel.grid(op.grid).input("RHS", system.rhs).table("LINES", system.level.lines);
  kernel.uniform("rhs_scale", system.rhs_scale).uniform("shift", op.shift);
  return kernel;
}

/// 3D groups exchange through shared memory, of which OpenGL promises only 32 KiB.
Pipeline pipeline_for(const Device& device, const Grid& grid, int reach) {
  const int processors = device.context.processors();
  if (grid.dimensions == 2) {
    const int groups = device.context.info().software ? 1 : 8;
    return {.reach = reach, .processors = processors, .resident_groups = 2 * groups, .saturating_groups = groups};
  }
  const bool roomy = gl_integer(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE) >= GLint64{48} * 1024;
  return {.threads = roomy ? 384 : 256, .reach = reach, .processors = processors};
}

Launch over_tiles(Kernel& kernel, const Grid& grid, const Pipeline& pipeline) {
  const Tiling tiling = choose_tiling(grid, pipeline);
  kernel.define("REACH", pipeline.reach).define("MARGIN_AT_SIDES", pipeline.margin_at_sides ? 1 : 0);
  kernel.uniform("tile_threads", {tiling.lanes, tiling.rows, 1});
  kernel.uniform("tile_origin", tiling.origin).uniform("tile_stride", tiling.stride);
  return kernel.over_groups(tiling.groups, {pipeline.threads, 1, 1});
}

}  // namespace

bool has_fused_kernel(const Device& device, const Pass& pass) {
  const auto jacobi = [](const Jacobi& p) {
    return can_pipeline(p) && p.sweeps <= (p.system.level.op.grid.dimensions == 2 ? 8 : 4);
  };
  const auto smooth = [](const Smooth& p) { return can_pipeline(p) && p.sweeps <= 2; };
  return device.tuned() && std::visit(Overloaded{jacobi, smooth, [](const auto&) { return false; }}, pass);
}

Launch prepare(const Device& device, const Jacobi& pass) {
  const Operator& op = pass.system.level.op;
  const bool fused = pass.sweeps > 1;
  Kernel kernel = system_kernel(device, fused ? "jacobi_pipeline.comp" : "jacobi.comp", pass.system);
  kernel.ghosts("ghosts", {&op.ghosts, 1}).input("FROM", pass.from).output("TO", pass.to);
  kernel.uniform("inverse_divisor", 1 / (2 * op.grid.dimensions + op.shift));
  if (!fused) return kernel.over_outputs();

  Pipeline pipeline = pipeline_for(device, op.grid, pass.sweeps);
  pipeline.margin_at_sides = pipeline.rows_in_warps = true;
  kernel.define("SIGNED_IMAGES", has_signed_images(op) ? 1 : 0);
  return over_tiles(kernel, op.grid, pipeline);
}

Launch prepare(const Device& device, const HalfSweep& pass) {
  return system_kernel(device, "half_sweep.comp", pass.system)
      .input("FROM", pass.from)
      .output("TO", pass.to)
      .uniform("colour", pass.colour)
      .uniform("weight", pass.weight)
      .over_outputs();
}

Launch prepare(const Device& device, const Restrict& pass) {
  return system_kernel(device, "restrict.comp", pass.system)
      .input("FROM", pass.x)
      .output("COARSE_RHS", pass.coarse_rhs)
      .over_outputs();
}

Launch prepare(const Device& device, const Prolong& pass) {
  return Kernel(device, "prolong.comp")
      .grid(pass.level.op.grid)
      .table("LINES", pass.level.lines)
      .input("CORRECTION", pass.correction)
      .output("TO", pass.x)
      .over_outputs();
}

Launch prepare(const Device& device, const Measure& pass) {
  return system_kernel(device, "measure.comp", pass.system)
      .input("FROM", pass.x)
      .sums(pass.squares)
      .over_cells({}, pass.system.rhs.extent);
}

Launch prepare(const Device& device, const Smooth& pass) {
  const Grid& grid = pass.system.level.op.grid;
  const int residual = takes_residual(pass) ? 1 : 0;
  Kernel kernel = system_kernel(device, "smooth.comp", pass.system);
  kernel.input("FROM", pass.from).input("CORRECTION", pass.correction);
  kernel.output("TO", pass.to).output("COARSE_RHS", pass.coarse_rhs).sums(pass.residual_squares, pass.rhs_squares);
  kernel.define("HALF_SWEEPS", 2 * pass.sweeps)
      .define("RESIDUAL", residual)
      .define("RHS_SQUARES", pass.rhs_squares ? 1 : 0);
  kernel.define("MAX_PLANES", kMaxSmoothPlanes).uniform("weight", pass.weight);

  Pipeline pipeline = pipeline_for(device, grid, 2 * pass.sweeps + residual);
  pipeline.max_planes = kMaxSmoothPlanes;
  return over_tiles(kernel, grid, pipeline);
}

Launch prepare(const Device& device, const Transform& pass) {
  Kernel kernel(device, device.tuned() ? "transform_quads.comp" : "transform.comp");
  kernel.define("AXIS", pass.axis).table("MATRIX", pass.matrix).table("FACTORS", pass.factors);
  kernel.input("FROM", pass.from).output("TO", pass.to).uniform("matrix_pitch", row_pitch(pass.matrix.extent[0]));
  if (!device.tuned()) return kernel.over_outputs();
  const auto [nx, ny, nz] = pass.to.extent;
  return kernel.over_groups({ceil_div(nx, 4 * 8), ceil_div(ny, 8), nz}, {8, 8, 1});
}

Launch prepare(const Device& device, const Copy& pass) {
  Kernel kernel(device, device.tuned() ? "copy_quads.comp" : "copy.comp");
  kernel.input("FROM", pass.from).output("TO", pass.to);
  if (!device.tuned()) return kernel.over_outputs();
  constexpr int kGroup = 256;
  constexpr int kGroupsAcross = 1024;
  const auto quads = static_cast<int>(padded_count(pass.to) * bytes_per_value(pass.to.format) / 16);
  const int groups = ceil_div(quads, kGroup);
  return kernel.uniform("quads", quads)
      .over_groups({std::min(groups, kGroupsAcross), ceil_div(groups, kGroupsAcross), 1}, {kGroup, 1, 1});
}

}  // namespace plumebench::glsl
