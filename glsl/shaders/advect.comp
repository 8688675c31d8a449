// Advect and, with FIRST_PREDICTED, Sharpen: reads and writes each field once. The first inputs are the velocity's
// components. Output n carries input FIRST_CARRIED + n, and its prediction is input FIRST_PREDICTED + n.
#include "sampling.glsl"
#include "velocity.glsl"

#ifdef WALLS
#include "walk.glsl"
#else
void land(ivec3 index, vec3 start, vec3 end) {}
Cube among_walls(Cube cube, ivec3 extent, int staggered_axis) { return cube; }
#endif

#ifdef BRICKS
#include "brick.glsl"
#else
const bool in_brick = false;
#endif

int staggered_axis_of(int field) { return STAGGERED != 0 && field < DIM ? field : NOT_STAGGERED; }

// Of a slot that holds input `field` or its prediction, at the end of the trace that has last landed.
Cube cube_of(int slot, int field, ivec3 cell, vec3 offset) {
  ivec3 extent = INPUT_SHAPE[slot].xyz;
  return among_walls(cube_at(extent, cell, offset), extent, staggered_axis_of(field));
}

float interpolate(int slot, int field, ivec3 cell, vec3 offset) {
#if HARDWARE
  vec3 position = (vec3(cell) + 0.5 + offset) / vec3(INPUT_SHAPE[slot].xyz);
  return input_channel(slot, textureLod(inputs[input_unit(slot)], TEXEL(position), 0));
#else
#ifdef BRICKS
  if (in_brick && slot < DIM) return multilinear(brick_corners(slot, offset), offset - floor(offset));
#endif
  Cube cube = cube_of(slot, field, cell, offset);
  float value = multilinear(corners_of(slot, cube, 0), cube.fractions);
  return field >= DIM && cube.counts != -1 ? value / weight_of(cube) : value;
#endif
}

// A component's sample up to one step from the cell's own, wrapped or clamped.
float near(int component, ivec3 cell, ivec3 steps) {
#ifdef BRICKS
  if (in_brick) return brick_value(own_index, component, steps);
#endif
  ivec3 extent = INPUT_SHAPE[component].xyz;
  ivec3 own = STAGGERED != 0 ? min(cell, extent - 1) : cell;
  return load(component, mix(wrap_or_clamp(cell + steps, extent), own, equal(steps, ivec3(0))));
}

// At the centre of the cell `steps` away.
float twice_centred(int component, ivec3 cell, ivec3 steps) {
  return near(component, cell, steps) + near(component, cell, steps + STAGGERED * step_along(component));
}

// The velocity of the fluid at `start`, where it is `v`, taken `look` cells per speed along its way.
vec3 velocity_along(ivec3 cell, vec3 start, vec3 v, float look) {
  vec3 partway = start + look * v;
  land(cell, start, partway);
  for (int component = 0; component < DIM; ++component) {
    float speed = interpolate(component, component, cell, partway - sample_offset(component));
#ifdef WALLS
    speed = blend(speed, v[component], own_share);
#endif
    v[component] = speed;
  }
  return v;
}

float with_entering_fluid(int n, ivec3 cell, vec3 offset, float value) {
  for (int axis = 0; axis < DIM; ++axis) {
    vec2 beyond = vec2(-cell[axis] - offset[axis], cell[axis] - (cells[axis] - 1) + offset[axis]);
    for (int end = 0; end < 2; ++end) {
      if (HAS_BIT(ADMITS, 2 * axis + end)) value += clamp(beyond[end], 0, 1) * (entering[2 * n + end][axis] - value);
    }
  }
  return value;
}

// The outputs [first, last), which all lie at `start`, where the velocity is `v`.
void carry(int first, int last, ivec3 cell, vec3 start, vec3 v) {
  vec3 back = -cells_per_speed * (MIDPOINT != 0 ? velocity_along(cell, start, v, looking_back) : v);
#ifdef FIRST_PREDICTED
  vec3 ahead = cells_per_speed * (LOOKS_AHEAD != 0 ? velocity_along(cell, start, v, cells_per_speed + looking_back) : v);
  land(cell, start, start + ahead);
  for (int n = 0; n < OUTPUTS; ++n) {
    if (n < first || n >= last) continue;
    float returned = interpolate(FIRST_PREDICTED + n, FIRST_CARRIED + n, cell, ahead);
    result[n] = load(FIRST_PREDICTED + n, cell) + 0.5 * (load(FIRST_CARRIED + n, cell) - returned);
  }
#endif
  land(cell, start, start + back);
  for (int n = 0; n < OUTPUTS; ++n) {
    if (n < first || n >= last) continue;
    int field = FIRST_CARRIED + n;
#ifdef FIRST_PREDICTED
    Cube cube = cube_of(field, field, cell, back);
    vec2 range = range_of(corners_of(field, cube, field >= DIM ? load(field, cube.first) : 0), cube.fractions, least_weight);
    float predicted = load(FIRST_PREDICTED + n, cell);
    range = vec2(min(range.x, predicted), max(range.y, predicted));
    float value = result[n] < range.x ? range.x : result[n] > range.y ? range.y : result[n];  // a NaN stays
#else
    float value = interpolate(field, field, cell, back);
    if (field >= DIM) value = with_entering_fluid(n, cell, back, value);
#endif
    result[n] = decays[n].x * value;
  }
}

void carry_component(int component, ivec3 cell) {
  result[component] = unless_pinned(component, cell, 0);
  if (!in_brick && (!writes(component, cell) || (INPUT_TEXTURES == 0 && is_pinned(component, cell)))) return;
  vec3 v = vec3(0);
  for (int other = 0; other < DIM; ++other) {
    v[other] = other == component ? near(component, cell, ivec3(0))
                                  : 0.25 * (twice_centred(other, cell, -step_along(component)) + twice_centred(other, cell, ivec3(0)));
  }
  carry(component, component + 1, cell, sample_offset(component), v);
  result[component] = unless_pinned(component, cell, result[component]);
}

#define CARRIES_FACES (STAGGERED != 0 && FIRST_CARRIED == 0)

void carry_all(ivec3 cell) {
#if CARRIES_FACES
  carry_component(0, cell);
  carry_component(1, cell);
#if DIM == 3
  carry_component(2, cell);
#endif
#endif
#if !CARRIES_FACES || OUTPUTS > DIM
  if (!inside(cell, cells)) return;
  vec3 v = vec3(0);
  for (int component = 0; component < DIM; ++component) v[component] = 0.5 * twice_centred(component, cell, ivec3(0));
  carry(CARRIES_FACES ? DIM : 0, OUTPUTS, cell, vec3(0), v);
#endif
}

// Blocked samples are worked out too: in a loop, Mesa 22 takes a sampler's index from a thread that has left.
void compute(ivec3 cell) {
  carry_all(cell);
  for (int n = 0; n < OUTPUTS; ++n) {
    if (is_blocked(cell, staggered_axis_of(FIRST_CARRIED + n))) result[n] = 0;
  }
}
