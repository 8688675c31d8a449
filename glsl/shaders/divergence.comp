// Divergence: rhs = scale * div(velocity) - pressure_scale * A pressure, and the sum of the squared divergence.
#include "velocity.glsl"

void compute(ivec3 cell) {
  float divergence = 0;
  for (int axis = 0; axis < DIM; ++axis) {
    vec4 rule = velocity_ghosts[4 * axis];
    float high = neighbour(axis, rule, cell, axis, 1);
    divergence += STAGGERED != 0 ? high - load(axis, cell) : 0.5 * (high - neighbour(axis, rule, cell, axis, -1));
  }
  squares += (norm_scale * divergence) * (norm_scale * divergence);
  result[RHS] = scale * divergence;
#ifdef PRESSURE
  result[RHS] -= pressure_scale * laplacian(PRESSURE, ghosts, cell);
#endif
}
