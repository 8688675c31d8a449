// Divergence: rhs = scale * div(velocity) - pressure_scale * A pressure, and the sum of the squared divergence.
#include "velocity.glsl"

void compute(ivec3 cell) {
  int code = wall_code(cell);
  result[RHS] = Run(0);
  if ((code & SOLID) != 0) return;
  Run divergence = Run(0);
  for (int axis = 0; axis < DIM; ++axis) {
    vec4 rule = velocity_ghosts[4 * axis];
    Beside walls = Beside(code, -1);
    divergence += STAGGERED != 0 ? neighbour(axis, rule, cell, axis, 1) - load(axis, cell)
                                 : 0.5 * (neighbour(axis, rule, cell, axis, 1, walls) - neighbour(axis, rule, cell, axis, -1, walls));
  }
  Run scaled = before_end(cell, cells.x, norm_scale * divergence);
  terms.x += total(scaled * scaled);
  result[RHS] = scale * divergence;
#ifdef PRESSURE
  result[RHS] -= pressure_scale * laplacian(PRESSURE, ghosts, cell, Beside(code, 1));
#endif
}
