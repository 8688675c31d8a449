// An input's neighbours, ghosts included.
#include "cells.glsl"
#include "sides.glsl"

#if INPUTS > 0
float neighbour(int slot, vec4 rule, ivec3 cell, int axis, int direction) {
  ivec3 extent = INPUT_SHAPE[slot].xyz;
  return or_ghost(load(slot, next_cell(cell, extent, axis, direction)), rule, cell[axis], extent[axis], axis, direction);
}

// Differences of close values are exact, so this keeps its accuracy on a large smooth field.
float laplacian(int slot, vec4 rules[3], ivec3 cell) {
  float self = load(slot, cell);
  float sum = 0;
  for (int axis = 0; axis < DIM; ++axis) {
    sum += difference(neighbour(slot, rules[axis], cell, axis, -1), self) +
           difference(neighbour(slot, rules[axis], cell, axis, 1), self);
  }
  return sum;
}
#endif
