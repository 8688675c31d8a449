// Buoyancy, in place: v += lift * temperature - weight * density. Reads three values a cell and writes one.
#include "forces.glsl"
#include "velocity.glsl"

float acceleration(ivec3 cell) {
  #ifdef TEMPERATURE
  return BUOYANCY(load(DENSITY, cell), load(TEMPERATURE, cell));
#else
  return BUOYANCY(load(DENSITY, cell), 0);
#endif
}

void compute(ivec3 cell) {
  float change = 0.5 * (acceleration(cell_before(1, cell)) + acceleration(cell_after(cell)));
  result[V] = unless_pinned(1, cell, previous(V, cell) + change);
}
