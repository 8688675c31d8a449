// What the fused red-black shaders share. Cells outside the grid hold zero, and an infinite divisor keeps them so.
#include "lines.glsl"
#include "sums.glsl"
#include "relax_tile.glsl"

#ifdef COARSE_RHS
layout(binding = FIRST_OUTPUT + COARSE_RHS, std430) restrict writeonly buffer CoarseRhs { vec2 coarse_pairs[]; };
#endif

// The index that this one stands for, or a negative number outside the grid.
int grid_index(int index, int axis) {
  if (periodic(axis)) index = wrap_or_clamp(index, cells[axis], axis);
  return index < cells[axis] ? index : -1;
}

// Folds the weight and, once, the shift into a line's divisor.
vec4 weighted(int axis, vec4 coefficients) {
  return vec4(coefficients.xy, (coefficients.z + (axis == 0 ? shift : 0)) * inverse_weight, coefficients.w);
}

vec4 line_or_outside(int axis, int index) {
  index = grid_index(index, axis);
  vec4 inside = weighted(axis, line(axis, max(index, 0)));
  return index < 0 ? vec4(0, 0, uintBitsToFloat(0x7f800000u), 0) : inside;
}

vec2 weights_or_outside(int axis, int index) {
  index = grid_index(index, axis);
  vec2 inside = interpolation_weights(axis, max(index, 0));
  return index < 0 ? vec2(0) : inside;
}

// Takes one axis's couplings off a residual. A plain weighted sum, which leaves the cell's own value to the caller, is half
// the work of differences, and good enough for all but a pass's last sweep.
float less_neighbours(bool by_differences, float residual, vec2 couplings, float low, float self, float high) {
  if (by_differences) return less_couplings(residual, couplings, low, self, high);
  return fma(-couplings.y, high, fma(-couplings.x, low, residual));
}

// Takes the thread's first row and plane of the fine grid.
void store_coarse(int row, int plane, vec2 values) {
#ifdef COARSE_RHS
  if (owns(row, plane)) coarse_pairs[index_in(OUTPUT_SHAPE[COARSE_RHS], ivec3(place.cell + ivec2(0, row), plane) >> 1) >> 1] = values;
#endif
}

#ifdef CORRECTION
layout(binding = CORRECTION, std430) restrict readonly buffer Correction { float correction[]; };

// Outside the grid any index will do: the weight is zero.
int coarse_index(int index, int axis) {
  int count = INPUT_SHAPE[CORRECTION][axis];
  return clamp(wrap_or_clamp(index, count, axis), 0, count - 1);
}

// The thread's two parents and the coarse cell beyond each, in the coarse row `n` after the one before its first parent's.
vec4 coarse_row(int n, int coarse_plane) {
  int start = index_in(INPUT_SHAPE[CORRECTION], ivec3(0, coarse_index((place.cell.y >> 1) - 1 + n, 1), coarse_plane));
  vec4 values;
  for (int i = 0; i < 4; ++i) values[i] = correction[start + coarse_index((place.cell.x >> 1) - 1 + i, 0)];
  return values;
}

vec4 along_row(vec2 weights[4], vec4 coarse) {
  vec4 fine;
  for (int i = 0; i < 4; ++i) fine[i] = interpolated(weights[i], coarse[1 + i / 2], coarse[i / 2 + 2 * (i % 2)]);
  return fine;
}
#endif
