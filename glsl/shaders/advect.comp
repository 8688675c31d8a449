// Advect: reads and writes each field once. The velocity's components come first in both lists of slots.
// A position is a cell and an offset from it, kept apart: their sum would lose the fraction's low bits.
#include "velocity.glsl"

#if HARDWARE
float interpolate(int slot, ivec3 cell, vec3 offset) {
  vec3 position = (vec3(cell) + 0.5 + offset) / vec3(INPUT_SHAPE[slot].xyz);
  return input_channel(slot, textureLod(inputs[input_unit(slot)], TEXEL(position), 0));
}
#else
// The indices of the samples on either side, however far outside the first is.
ivec2 bracket(int first, int count, int axis) {
  // GLSL leaves % undefined for negative operands.
  if (periodic(axis)) first = first < 0 ? count - 1 - (-1 - first) % count : first % count;
  return ivec2(wrap_or_clamp(first, count, axis), wrap_or_clamp(first + 1, count, axis));
}

float blend(float a, float b, float t) { return a + t * (b - a); }

float interpolate(int slot, ivec3 cell, vec3 offset) {
  const float FAR = 1 << 28;
  vec3 below = floor(offset);
  vec3 t = offset - below;
  ivec3 first = cell + clamp(ivec3(below), ivec3(-FAR), ivec3(FAR));
  ivec3 extent = INPUT_SHAPE[slot].xyz;
  ivec2 x = bracket(first.x, extent.x, 0);
  ivec2 y = bracket(first.y, extent.y, 1);
  ivec2 z = DIM == 3 ? bracket(first.z, extent.z, 2) : ivec2(0);
  float planes[DIM - 1];
  for (int k = 0; k < DIM - 1; ++k) {
    planes[k] = blend(blend(load(slot, ivec3(x[0], y[0], z[k])), load(slot, ivec3(x[1], y[0], z[k])), t.x),
                      blend(load(slot, ivec3(x[0], y[1], z[k])), load(slot, ivec3(x[1], y[1], z[k])), t.x), t.y);
  }
  return DIM == 3 ? blend(planes[0], planes[DIM - 2], t.z) : planes[0];
}
#endif

// How far the fluid at a point moved during the step, given its velocity `v` there.
vec3 displacement(ivec3 cell, vec3 offset, vec3 v) {
#if MIDPOINT
  vec3 midpoint = offset - 0.5 * cells_per_speed * v;
  for (int component = 0; component < DIM; ++component) {
    v[component] = interpolate(component, cell, midpoint - sample_offset(component));
  }
#endif
  return cells_per_speed * v;
}

void advect_component(int component, ivec3 cell) {
  if (!writes(component, cell)) return;
  vec3 v = vec3(0);
  for (int other = 0; other < DIM; ++other) {
    v[other] = other == component ? load(component, cell)
                                  : 0.5 * (centre_velocity(other, cell_before(component, cell)) +
                                           centre_velocity(other, cell_after(cell)));
  }
  float value = interpolate(component, cell, -displacement(cell, sample_offset(component), v));
  result[component] = unless_pinned(component, cell, decays[component].x * value);
}

float with_entering_fluid(int slot, ivec3 cell, vec3 offset, float value) {
  for (int axis = 0; axis < DIM; ++axis) {
    vec2 beyond = vec2(-cell[axis] - offset[axis], cell[axis] - (cells[axis] - 1) + offset[axis]);
    for (int end = 0; end < 2; ++end) {
      if (HAS_BIT(ADMITS, 2 * axis + end)) value += clamp(beyond[end], 0, 1) * (entering[2 * slot + end][axis] - value);
    }
  }
  return value;
}

void compute(ivec3 cell) {
#if STAGGERED
  advect_component(0, cell);
  advect_component(1, cell);
#if DIM == 3
  advect_component(2, cell);
#endif
  if (!inside(cell, cells)) return;
#endif
  vec3 v = vec3(0);
  for (int component = 0; component < DIM; ++component) v[component] = centre_velocity(component, cell);
  vec3 offset = -displacement(cell, vec3(0), v);
  for (int slot = STAGGERED != 0 ? DIM : 0; slot < OUTPUTS; ++slot) {
    float value = interpolate(slot, cell, offset);
    result[slot] = decays[slot].x * (slot < DIM ? value : with_entering_fluid(slot, cell, offset, value));
  }
}
