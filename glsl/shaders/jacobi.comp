// One Jacobi sweep. Reads two values a cell and writes one.
#include "jacobi.glsl"
#include "stencil.glsl"

void compute(ivec3 cell) {
  float neighbours = 0;
#ifdef FROM
  for (int axis = 0; axis < DIM; ++axis) {
    neighbours += neighbour(FROM, ghosts[axis], cell, axis, -1) + neighbour(FROM, ghosts[axis], cell, axis, 1);
  }
#endif
  result[TO] = JACOBI_ADD(JACOBI_SOURCE(load(RHS, cell)), neighbours);
}
