// Restrict: a thread averages the residual over one coarse cell.
#include "residual.glsl"

void compute(ivec3 parent) {
  float average = 0;
  for (int corner = 0; corner < 1 << DIM; ++corner) {
    ivec3 child = 2 * parent + (ivec3(corner, corner >> 1, corner >> 2) & 1);
    if (!inside(child, cells)) continue;
    float share = 1;
    for (int axis = 0; axis < DIM; ++axis) share *= line(axis, child[axis]).w;
    average += share * residual_at(child);
  }
  result[COARSE_RHS] = 4 * average;
}
