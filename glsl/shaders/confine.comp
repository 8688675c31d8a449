// Confine, in place: velocity += gain * (N x curl), where N points up the magnitude's slope.
#include "forces.glsl"
#include "velocity.glsl"

vec3 force(ivec3 cell) {
  vec3 slope = vec3(0);
  for (int axis = 0; axis < DIM; ++axis) {
    slope[axis] = 0.5 * (load(MAGNITUDE, next_cell(cell, cells, axis, 1)) - load(MAGNITUDE, next_cell(cell, cells, axis, -1)));
  }
#if DIM == 3
  vec3 curl = vec3(load(CURL_X, cell), load(CURL_Y, cell), load(CURL_Z, cell));
#else
  vec3 curl = vec3(0, 0, load(CURL_Z, cell));
#endif
  return confinement(slope, softening * load(MAGNITUDE, cell), curl);
}

void compute(ivec3 cell) {
  vec3 after = force(cell_after(cell));
  for (int component = 0; component < DIM; ++component) {
    if (!writes(component, cell)) continue;
    float before = STAGGERED != 0 ? force(cell_before(component, cell))[component] : after[component];
    result[component] = unless_pinned(component, cell, previous(component, cell) + gain * 0.5 * (before + after[component]));
  }
}
