#include "glsl/passes.hpp"
#include "glsl/tiles.hpp"

namespace plumebench::glsl {
namespace {

Kernel& with_tables(Kernel& kernel, const std::string& prefix, const Network& network) {
  return kernel.list(prefix + "CODES", network.codes)
      .list(prefix + "STARTS", network.starts)
      .list(prefix + "RECORDS", network.records);
}

Kernel system_kernel(const Device& device, const char* file, const NetworkSystem& system, const Network& network) {
  Kernel kernel(device, file);
  with_tables(kernel, "", network).grid(network.grid).input("RHS", system.rhs);
  kernel.uniform("rhs_scale", system.rhs_scale).uniform("shift", network.shift);
  return kernel.uniform("face_weight", network.face_weight).uniform("cell_shift", network.cell_shift);
}

Kernel system_kernel(const Device& device, const char* file, const NetworkSystem& system) {
  return system_kernel(device, file, system, system.network);
}

/// The finest level's codes hold for every node, so its records need not be bound.
Kernel finest_kernel(const Device& device, const char* file, const NetworkSystem& system) {
  Network coded = system.network;
  coded.starts = coded.records = {};
  return system_kernel(device, file, system, coded);
}

Kernel vector_kernel(const Device& device, const char* file, const NetworkSystem& system) {
  Kernel kernel = finest_kernel(device, file, system);
  return system.rhs.format == Format::fp32 ? kernel.in_quads(system.network.grid) : kernel;
}

}  // namespace

Launch prepare(const Device& device, const NetworkSweep& pass) {
  Kernel kernel = pass.system.network.face_weight == 1 ? finest_kernel(device, "network_sweep.comp", pass.system)
                                                       : system_kernel(device, "network_sweep.comp", pass.system);
  kernel.input("FROM", pass.from).output("TO", pass.to);
  return kernel.uniform("colour", pass.colour).uniform("weight", pass.weight).over_outputs();
}

Launch prepare(const Device& device, const NetworkRestrict& pass) {
  Kernel kernel = system_kernel(device, "network_restrict.comp", pass.system);
  const int dimensions = pass.coarse.grid.dimensions;
  with_tables(kernel, "COARSE_", pass.coarse).input("FROM", pass.x).output("COARSE_RHS", pass.coarse_rhs);
  kernel.uniform("restriction_weight", restriction_weight(dimensions));
  constexpr int kGroup = 128;
  const auto [nx, ny, nz] = pass.coarse_rhs.extent;
  return kernel.over_groups({ceil_div(nx << dimensions, kGroup), ny, nz}, {kGroup, 1, 1});
}

Launch prepare(const Device& device, const NetworkProlong& pass) {
  Kernel kernel(device, "network_prolong.comp");
  return with_tables(kernel, "", pass.network).input("CORRECTION", pass.correction).output("TO", pass.x).over_outputs();
}

Launch prepare(const Device& device, const NetworkSmooth& pass) {
  const int threads = light_pipeline_threads();
  Kernel kernel(device, "network_pipeline.comp");
  kernel.grid(grid_of(pass))
      .input("RHS", pass.system.rhs)
      .input("FROM", pass.from)
      .input("CORRECTION", pass.correction);
  kernel.input("CODES_BINDING", pass.system.network.codes);
  kernel.output("TO", pass.to)
      .output("COARSE_RHS", pass.coarse_rhs)
      .sums(pass.from ? pass.product : pass.rhs_squares)
      .define("SLOTS", bordered_slots(threads));
  kernel.uniform("rhs_scale", pass.system.rhs_scale).uniform("shift", pass.system.network.shift);
  kernel.uniform("weight", pass.weight).uniform("restriction_weight", restriction_weight(3));
  return over_tiles(device, kernel, pass, {.threads = threads, .max_planes = kMaxSmoothPlanes});
}

Launch prepare(const Device& device, const Dot& pass) {
  return finest_kernel(device, "dot.comp", pass.system)
      .input("FROM", pass.x)
      .sums(pass.product)
      .over_cells({}, pass.x.extent);
}

Launch prepare(const Device& device, const DenseSolve& pass) {
  return Kernel(device, "dense_solve.comp")
      .table("MATRIX", pass.matrix)
      .input("FROM", pass.from)
      .output("TO", pass.to)
      .over_groups({pass.to.extent[0], 1, 1}, {32, 1, 1});
}

Launch prepare(const Device& device, const Redirect& pass) {
  return vector_kernel(device, "redirect.comp", pass.system)
      .input("PRECONDITIONED", pass.preconditioned)
      .input("PREVIOUS", pass.previous)
      .list("DIVIDEND", pass.product)
      .list("DIVIDED_BY", pass.previous_product)
      .output("TO", pass.to)
      .sums(pass.slope, pass.curvature)
      .over_cells({}, pass.preconditioned.extent);
}

Launch prepare(const Device& device, const Descend& pass) {
  return vector_kernel(device, "descend.comp", pass.system)
      .input("FROM", pass.from)
      .input("DIRECTION", pass.direction)
      .list("DIVIDEND", pass.slope)
      .list("DIVIDED_BY", pass.curvature)
      .output("TO", pass.to)
      .output("RESIDUAL", pass.residual)
      .sums(pass.squares, pass.solution_squares)
      .uniform("longest_step", kLongestStep)
      .over_cells({}, pass.system.rhs.extent);
}

}  // namespace plumebench::glsl
