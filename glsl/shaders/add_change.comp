// AddChange, in place. It runs over the target, whose words would otherwise have two writers.
#include "cells.glsl"

void compute(ivec3 cell) {
  result[TARGET] = previous(TARGET, cell);
  if (inside(cell - first, INPUT_SHAPE[CHANGE].xyz)) result[TARGET] += load(CHANGE, cell - first);
}
