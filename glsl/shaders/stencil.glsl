// An input's neighbours, ghosts included.
#include "cells.glsl"
#include "walls.glsl"

// `rule` is (factor, offset) low, then high.
Run ghost_of(Run value, vec4 rule, int direction) { return direction < 0 ? rule.x * value + rule.y : rule.z * value + rule.w; }

// `next`, or at a side the ghost of `own`.
Run or_ghost(Run next, Run own, vec4 rule, ivec3 cell, int count, int axis, int direction) {
  return periodic(axis) ? next : at_index(cell, axis, direction < 0 ? 0 : count - 1, ghost_of(own, rule, direction), next);
}

#if INPUTS > 0


Run neighbour(int slot, vec4 rule, ivec3 cell, int axis, int direction) {
  ivec3 extent = INPUT_SHAPE[slot].xyz;
  Run next = load(slot, next_run(cell, extent, axis, direction));
  Run own = CELLS_PER_THREAD == 4 && axis == 0 ? load(slot, cell) : next;  // they are the same at a side
  next = shifted(own, next, axis, direction);
  return or_ghost(next, own, rule, cell, extent[axis], axis, direction);
}

// A neighbour on a side whose bit is set in `solids` is `factor` times the sample itself.
struct Beside {
  int solids;
  float factor;
};

Run neighbour(int slot, vec4 rule, ivec3 cell, int axis, int direction, Beside walls) {
  int side = side_of(axis, direction);
  float shape = profile(side, cell);
  Run value = neighbour(slot, rule * vec4(1, shape, 1, shape), cell, axis, direction);
  return HAS_BIT(walls.solids, side) ? walls.factor * load(slot, cell) : value;
}

// Differences of close values are exact, so this keeps its accuracy on a large smooth field.
Run laplacian(int slot, vec4 rules[3], ivec3 cell, Beside walls) {
  Run self = load(slot, cell);
  Run sum = Run(0);
  for (int axis = 0; axis < DIM; ++axis) {
    sum += difference(neighbour(slot, rules[axis], cell, axis, -1, walls), self) +
           difference(neighbour(slot, rules[axis], cell, axis, 1, walls), self);
  }
  return sum;
}
#endif
