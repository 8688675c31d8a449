// What lies one step beyond the grid's sides.
#include "common.glsl"

bool periodic(int axis) { return HAS_BIT(PERIODIC, axis); }

// For an index at most one period outside. NVIDIA's compiler makes a loop of an early return, and this is called often.
int wrap_or_clamp(int index, int count, int axis) {
  return periodic(axis) ? index + (index < 0 ? count : 0) - (index >= count ? count : 0) : clamp(index, 0, count - 1);
}

ivec3 wrap_or_clamp(ivec3 cell, ivec3 extent) {
  return ivec3(wrap_or_clamp(cell.x, extent.x, 0), wrap_or_clamp(cell.y, extent.y, 1), wrap_or_clamp(cell.z, extent.z, 2));
}

// The next cell in a direction (-1 or 1). At a side that is not periodic, the cell itself.
ivec3 next_cell(ivec3 cell, ivec3 extent, int axis, int direction) {
  return cell + step_along(axis) * (wrap_or_clamp(cell[axis] + direction, extent[axis], axis) - cell[axis]);
}

// A cell of the next run. See runs.glsl.
ivec3 next_run(ivec3 cell, ivec3 extent, int axis, int direction) {
  return next_cell(cell, extent, axis, axis == 0 && CELLS_PER_THREAD == 4 ? 4 * direction : direction);
}
