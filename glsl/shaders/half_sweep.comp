// HalfSweep: relaxes one colour and copies the other. Reads two values a cell and writes one.
#include "residual.glsl"

void compute(ivec3 cell) {
#ifdef FROM
  result[TO] = load(FROM, cell);
#else
  result[TO] = 0;
#endif
  if (((cell.x + cell.y + cell.z) & 1) != colour) return;
  float divisor = shift;
  for (int axis = 0; axis < DIM; ++axis) divisor += line(axis, cell[axis]).z;
  if (divisor != 0) result[TO] -= weight * residual_at(cell) / divisor;
}
