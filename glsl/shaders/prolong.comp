// Prolong, in place: adds the coarse correction, interpolated linearly.
#include "cells.glsl"
#include "lines.glsl"

void compute(ivec3 cell) {
  ivec3 parent = cell >> 1;
  ivec3 uncle = parent;
  for (int axis = 0; axis < DIM; ++axis) {
    uncle[axis] = wrap_or_clamp(parent[axis] + 2 * (cell[axis] & 1) - 1, INPUT_SHAPE[CORRECTION][axis], axis);
  }
  // Each axis halves the number of corners.
  float corners[1 << DIM];
  for (int corner = 0; corner < 1 << DIM; ++corner) {
    corners[corner] = load(CORRECTION, parent + (uncle - parent) * (ivec3(corner, corner >> 1, corner >> 2) & 1));
  }
  for (int axis = 0; axis < DIM; ++axis) {
    vec2 weights = interpolation_weights(axis, cell[axis]);
    for (int k = 0; k < 1 << (DIM - 1); ++k) corners[k] = interpolated(weights, corners[2 * k], corners[2 * k + 1]);
  }
  result[TO] = previous(TO, cell) + corners[0];
}
