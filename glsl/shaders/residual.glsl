// b - A x at a cell, for the plain shaders. Without FROM, x is zero.
#include "lines.glsl"
#include "stencil.glsl"

float residual_at(ivec3 cell) {
  float residual = rhs_scale * load(RHS, cell);
#ifdef FROM
  const vec4 ZERO_OUTSIDE = vec4(0);
  float self = load(FROM, cell);
  residual += shift * self;
  for (int axis = 0; axis < DIM; ++axis) {
    residual = less_couplings(residual, line(axis, cell[axis]).xy, neighbour(FROM, ZERO_OUTSIDE, cell, axis, -1), self,
                              neighbour(FROM, ZERO_OUTSIDE, cell, axis, 1));
  }
#endif
  return residual;
}
