// Transform: a small matrix product along one axis.
#include "cells.glsl"

void compute(ivec3 cell) {
  ivec4 shape = INPUT_SHAPE[FROM];
  float sum = 0;
  for (int i = 0; i < shape[AXIS]; ++i) {
    int entry = i * matrix_pitch + cell[AXIS];
    sum += tables[MATRIX].quads[entry >> 2][entry & 3] * load(FROM, cell + step_along(AXIS) * (i - cell[AXIS]));
  }
#ifdef FACTORS
  int index = index_in(shape, cell);
  sum *= tables[FACTORS].quads[index >> 2][index & 3];
#endif
  result[TO] = sum;
}
