#include "glsl/passes.hpp"
#include "glsl/tiles.hpp"

namespace plumebench::glsl {
namespace {

std::string numbered(const char* name, std::size_t index) { return name + std::to_string(index); }

Kernel velocity_kernel(const Device& device, const char* file, const Velocity& velocity) {
  const auto& [u, v, w] = velocity.components;
  Kernel kernel(device, file);
  kernel.grid(velocity.grid).define("STAGGERED", velocity.staggered ? 1 : 0);
  kernel.ghosts("velocity_ghosts", std::array{u.ghosts, v.ghosts, w.ghosts});
  return kernel;
}

// Components take the first slots, so that a component's number is its slot.
Kernel reading_velocity(const Device& device, const char* file, const Velocity& velocity) {
  const auto& [u, v, w] = velocity.components;
  return velocity_kernel(device, file, velocity).input("U", u.field).input("V", v.field).input("W", w.field);
}

Kernel changing_velocity(const Device& device, const char* file, const Velocity& velocity) {
  const auto& [u, v, w] = velocity.components;
  return velocity_kernel(device, file, velocity).output("U", u.field).output("V", v.field).output("W", w.field);
}

void set_wrapping(const Resource& resource, const Grid& grid) {
  constexpr std::array<GLenum, 3> kWrap = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
  for (int axis = 0; axis < 3; ++axis) {
    glTextureParameteri(resource.texture->name(), kWrap[axis], grid.periodic[axis] ? GL_REPEAT : GL_CLAMP_TO_EDGE);
  }
}

Kernel& with_walls(Kernel& kernel, const Field& walls) {
  return walls ? kernel.list("WALLS", walls).uniform("walls_pitch", row_pitch(walls.extent[0])) : kernel;
}

Kernel& with_inflows(Kernel& kernel, std::span<const Bounded> fields) {
  int sides = 0;
  for (const Bounded& field : fields) {
    for (int side = 0; side < kSides; ++side) sides |= field.ghosts[side].parabolic ? 1 << side : 0;
  }
  return sides != 0 ? kernel.define("PARABOLIC", sides) : kernel;
}

/// Empty unless the kernels are tuned, the grid is staggered, 3D and free of solids, and the trace is `rk2`'s with
/// exact sampling. Threads that store halves pair up by shuffle.
Launch over_bricks(const Device& device, Kernel& kernel, const Advect& pass) {
  constexpr int kHalo = 2;
  const Velocity& velocity = pass.velocity;
  const bool stores = pass.velocity_to[0].format == Format::fp32 || device.context.has_warps();
  const bool wraps = std::ranges::min(velocity.grid.cells) >= kHalo;  // an index is wrapped only once
  if (!device.tuned() || !suits_bricks(pass) || velocity.walls || !stores || !wraps) return {};
  const Int3 brick = has_roomy_groups() ? Int3{32, 8, 4} : Int3{32, 4, 4};
  kernel.define("HALO", kHalo).define("BRICK_ROW", 128).define("BRICKS", 1);
  kernel.uniform("speed_limit", fastest_within(pass, kHalo));
  const Int3 end = kernel.outputs_end();
  return kernel.over_groups({ceil_div(end[0], brick[0]), ceil_div(end[1], brick[1]), ceil_div(end[2], brick[2])},
                            brick);
}

/// One dispatch, for the fields [first, last) among the velocity's components and then the scalars.
Launch carry(const Device& device, const Advect& pass, const std::vector<Field>& predicted, int first, int last) {
  const Grid& grid = pass.velocity.grid;
  const auto carried = [&](int i) {
    return i >= grid.dimensions
               ? pass.scalars[i - grid.dimensions]
               : CarriedScalar{pass.velocity.components[i].field, pass.velocity_to[i], pass.velocity_decay};
  };
  // The texture unit cannot filter a buffer, so buffers are first copied into textures.
  const bool copies = pass.hardware && device.options.storage == Storage::buffer;
  Kernel copy(device, "copy.comp");
  Kernel kernel = velocity_kernel(device, "advect.comp", pass.velocity);
  std::vector<Float4> decays;
  std::vector<Float4> entering;
  for (int i = 0; i < last; ++i) {
    if (i >= grid.dimensions && i < first) continue;
    const CarriedScalar field = carried(i);
    const Resource& source = copies ? device.memory.filterable_twin(field.from) : device.memory[field.from];
    if (copies) copy.input(numbered("FROM_", i), field.from).output(numbered("TO_", i), source);
    if (pass.hardware) set_wrapping(source, grid);
    kernel.input(i == first ? "FIRST_CARRIED" : numbered("FROM_", i - std::max(first - grid.dimensions, 0)), source);
    if (i < first) continue;
    kernel.output(numbered("TO_", i - first), field.to);
    decays.push_back(float4(field.decay));
    for (const int end : {0, 1})
      entering.push_back(float4(field.entering[end], field.entering[2 + end], field.entering[4 + end]));
  }
  for (int i = first; i < last && !predicted.empty(); ++i) {
    kernel.input(i == first ? "FIRST_PREDICTED" : numbered("PREDICTED_", i - first), predicted[i]);
  }
  int admits = 0;
  for (int side = 0; side < kSides; ++side) admits |= pass.admits[side] ? 1 << side : 0;
  kernel.define("MIDPOINT", pass.midpoint ? 1 : 0).define("HARDWARE", pass.hardware ? 1 : 0).define("ADMITS", admits);
  kernel.uniform("decays", decays).uniform("entering", entering).uniform("cells_per_speed", pass.cells_per_speed);
  kernel.uniform("looking_back", -pass.lookback * pass.cells_per_speed).uniform("least_weight", kLeastCornerWeight);
  if (!predicted.empty()) kernel.define("LOOKS_AHEAD", pass.lookback < 1 ? 1 : 0);
  with_walls(kernel, pass.velocity.walls).define("LONGEST_WALK", kLongestWalk).uniform("own_share", kOwnVelocityShare);
  kernel.uniform("axis_delay", kAxisDelay);

  if (Launch bricks = predicted.empty() ? over_bricks(device, kernel, pass) : Launch()) return bricks;
  const Launch advect = kernel.over_outputs();
  return copies ? in_order({copy.over_outputs(), advect}) : advect;
}

/// A shader has 8 inputs, and may have 16 buffers in all. Where that is too few, it takes several dispatches.
Launch prepare_carrying(const Device& device, const Advect& pass, const std::vector<Field>& predicted) {
  const int dimensions = pass.velocity.grid.dimensions;
  const int fields = dimensions + static_cast<int>(pass.scalars.size());
  const bool fits = predicted.empty() ? !pass.velocity.walls || fields < 8 : fields <= 4;
  std::vector<Launch> parts = {carry(device, pass, predicted, 0, fits ? fields : dimensions)};
  for (int first = dimensions; !fits && first < fields; first += 2) {
    parts.push_back(carry(device, pass, predicted, first, std::min(first + 2, fields)));
  }
  return in_order(std::move(parts));
}

}  // namespace

Launch prepare(const Device& device, const Emit& pass) {
  Kernel kernel = changing_velocity(device, "emit.comp", pass.velocity);
  for (std::size_t i = 0; i < pass.scalars.size(); ++i) kernel.output(numbered("SCALAR_", i), pass.scalars[i]);
  kernel.table("SOURCES", pass.sources).uniform("source_count", pass.sources.extent[1]);
  return kernel.over_cells(pass.begin, pass.end);
}

Launch prepare(const Device& device, const Advect& pass) { return prepare_carrying(device, pass, {}); }

Launch prepare(const Device& device, const Sharpen& pass) {
  std::vector<Field> predicted(pass.velocity_predicted.begin(),
                               pass.velocity_predicted.begin() + pass.advect.velocity.grid.dimensions);
  predicted.insert(predicted.end(), pass.scalars_predicted.begin(), pass.scalars_predicted.end());
  return prepare_carrying(device, pass.advect, predicted);
}

Launch prepare(const Device& device, const Impose& pass) {
  Kernel kernel = changing_velocity(device, "impose.comp", pass.velocity);
  for (std::size_t i = 0; i < pass.scalars.size(); ++i) kernel.output(numbered("SCALAR_", i), pass.scalars[i]);
  return with_inflows(with_walls(kernel, pass.velocity.walls), pass.velocity.components)
      .over_cells(pass.begin, pass.end);
}

Launch prepare(const Device& device, const Reflect& pass) {
  return Kernel(device, "reflect.comp").input("THROUGH", pass.through).output("TARGET", pass.target).over_outputs();
}

Launch prepare(const Device& device, const Buoyancy& pass) {
  return velocity_kernel(device, "buoyancy.comp", pass.velocity)
      .input("DENSITY", pass.density)
      .input("TEMPERATURE", pass.temperature)
      .output("V", pass.velocity.components[1].field)
      .uniform("lift", pass.lift)
      .uniform("weight", pass.weight)
      .over_outputs();
}

Launch prepare(const Device& device, const Vorticity& pass) {
  return reading_velocity(device, "vorticity.comp", pass.velocity)
      .output("CURL_X", pass.curl[0])
      .output("CURL_Y", pass.curl[1])
      .output("CURL_Z", pass.curl[2])
      .output("MAGNITUDE", pass.magnitude)
      .over_outputs();
}

Launch prepare(const Device& device, const Confine& pass) {
  return changing_velocity(device, "confine.comp", pass.velocity)
      .input("CURL_X", pass.curl[0])
      .input("CURL_Y", pass.curl[1])
      .input("CURL_Z", pass.curl[2])
      .input("MAGNITUDE", pass.magnitude)
      .uniform("gain", pass.gain)
      .uniform("softening", kConfinementSoftening)
      .over_outputs();
}

Launch prepare(const Device& device, const Forces& pass) {
  const Buoyancy& buoyancy = pass.buoyancy;
  Kernel kernel = reading_velocity(device, "forces_pipeline.comp", buoyancy.velocity);
  kernel.input("DENSITY", buoyancy.density).input("TEMPERATURE", buoyancy.temperature);
  for (std::size_t axis = 0; axis < 3; ++axis) kernel.output(numbered("TO_", axis), pass.velocity_to[axis]);
  kernel.uniform("lift", buoyancy.lift).uniform("weight", buoyancy.weight).uniform("gain", pass.gain);
  kernel.uniform("softening", kConfinementSoftening).define("REACH", kForcesReach);
  return over_tiles(device, kernel, pass, {.threads = light_pipeline_threads(), .rows_in_warps = true});
}

Launch prepare(const Device& device, const Curvature& pass) {
  Kernel kernel(device, "curvature.comp");
  return with_inflows(with_walls(kernel, pass.walls), {&pass.source, 1})
      .define("STAGGERED_AXIS", pass.walls ? pass.staggered_axis : kNotStaggered)
      .uniform("wall_factor", pass.wall_factor)
      .grid(pass.grid)
      .ghosts("ghosts", {&pass.source.ghosts, 1})
      .input("SOURCE", pass.source.field)
      .output("RHS", pass.rhs)
      .uniform("first", pass.first)
      .over_outputs();
}

Launch prepare(const Device& device, const AddChange& pass) {
  return Kernel(device, "add_change.comp")
      .input("CHANGE", pass.change)
      .output("TARGET", pass.target)
      .uniform("first", pass.first)
      .over_outputs();
}

Launch prepare(const Device& device, const Divergence& pass) {
  Kernel kernel = reading_velocity(device, "divergence.comp", pass.velocity);
  if (!pass.velocity.walls && !has_parabolic_inflow(pass.velocity)) kernel.in_quads(pass.velocity.grid);
  return with_inflows(with_walls(kernel, pass.velocity.walls), pass.velocity.components)
      .ghosts("ghosts", {&pass.pressure.ghosts, 1})
      .input("PRESSURE", pass.pressure.field)
      .output("RHS", pass.rhs)
      .sums(pass.squares)
      .uniform("scale", pass.scale)
      .uniform("pressure_scale", pass.pressure_scale)
      .uniform("norm_scale", pass.norm_scale)
      .over_outputs();
}

Launch prepare(const Device& device, const Gradient& pass) {
  Kernel kernel = changing_velocity(device, "gradient.comp", pass.velocity);
  const Field walls = pass.velocity.staggered ? Field{} : pass.velocity.walls;
  if (!walls) kernel.in_quads(pass.velocity.grid);
  return with_walls(kernel, walls)
      .ghosts("ghosts", {&pass.correction.ghosts, 1})
      .input("CORRECTION", pass.correction.field)
      .input("PRESSURE", pass.pressure)
      .output("PRESSURE_TO", pass.pressure_to)
      .uniform("scale", pass.scale)
      .over_outputs();
}

}  // namespace plumebench::glsl
