// Buoyancy, in place: v += lift * temperature - weight * density. Reads three values a cell and writes one.
#include "velocity.glsl"

float acceleration(ivec3 cell) {
  float value = -weight * load(DENSITY, cell);
#ifdef TEMPERATURE
  value += lift * load(TEMPERATURE, cell);
#endif
  return value;
}

void compute(ivec3 cell) {
  float change = 0.5 * (acceleration(cell_before(1, cell)) + acceleration(cell_after(cell)));
  result[V] = unless_pinned(1, cell, previous(V, cell) + change);
}
