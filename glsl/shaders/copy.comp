// Copies each input to the output of the same slot.
#include "cells.glsl"

void compute(ivec3 cell) {
  for (int slot = 0; slot < OUTPUTS; ++slot) {
    if (writes(slot, cell)) result[slot] = load(slot, cell);
  }
}
