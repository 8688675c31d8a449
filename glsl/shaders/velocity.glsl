// Where velocity samples lie, in either layout. A component's number is its slot.
#include "pins.glsl"
#include "stencil.glsl"

// The position of a component's sample relative to the centre of the cell with the same index.
vec3 sample_offset(int component) { return STAGGERED != 0 ? -0.5 * vec3(step_along(component)) : vec3(0); }

// The two cells whose centres average to a component's sample. They are the same cell if collocated, or at a side.
ivec3 cell_before(int component, ivec3 cell) { return STAGGERED != 0 ? next_cell(cell, cells, component, -1) : cell; }
ivec3 cell_after(ivec3 cell) { return STAGGERED != 0 ? min(cell, cells - 1) : cell; }

#if INPUTS >= DIM && CELLS_PER_THREAD < 4
float centre_velocity(int component, ivec3 cell) {
  float value = load(component, cell);
  if (STAGGERED == 0) return value;
  return 0.5 * (value + load(component, next_cell(cell, INPUT_SHAPE[component].xyz, component, 1)));
}
#endif
