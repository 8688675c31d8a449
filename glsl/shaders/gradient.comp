// Gradient, in place: velocity -= scale * (grad(pressure) + grad(correction)); pressure_to = pressure + correction.
#include "velocity.glsl"

Run gradient(int slot, ivec3 cell, int axis) {
  if (STAGGERED == 0) {
    Beside walls = Beside(wall_code(cell), 1);
    return 0.5 * (neighbour(slot, ghosts[axis], cell, axis, 1, walls) - neighbour(slot, ghosts[axis], cell, axis, -1, walls));
  }
  Run after = load(slot, cell_after(cell));
  Run before = shifted(after, load(slot, next_run(cell, cells, axis, -1)), axis, -1);
  if (periodic(axis)) return difference(after, before);
  return difference(at_index(cell, axis, cells[axis], ghost_of(before, ghosts[axis], 1), after),
                    at_index(cell, axis, 0, ghost_of(after, ghosts[axis], -1), before));
}

void compute(ivec3 cell) {
  for (int axis = 0; axis < DIM; ++axis) {
    if (!writes(axis, cell)) continue;
    Run slope = gradient(CORRECTION, cell, axis);
#ifdef PRESSURE
    slope += gradient(PRESSURE, cell, axis);
#endif
    result[axis] = unless_pinned(axis, cell, previous(axis, cell) - scale * slope);
  }
#ifdef PRESSURE
  if (writes(PRESSURE_TO, cell)) result[PRESSURE_TO] = load(PRESSURE, cell) + load(CORRECTION, cell);
#endif
}
