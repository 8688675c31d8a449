// Transform as a matrix product: to[r][x] = sum over k of left[r][k] * right[k][x], for each of a batch. Along x the field
// is on the left, and along another axis on the right. It is bound by latency, so a group loads both of its panels at
// once; a thread then sums two rows of four cells.
#include "common.glsl"

layout(binding = FROM, std430) restrict readonly buffer From { vec4 from[]; };
layout(binding = FIRST_OUTPUT + TO, std430) restrict writeonly buffer To { vec4 to[]; };

const int TILE = 32;
const int QUADS = TILE / 4;

// The matrix is stored [input][output], so on the left it is transposed.
shared vec4 left[TERMS * QUADS];
shared vec4 right[TERMS * QUADS];

void main() {
  ivec4 shape = INPUT_SHAPE[FROM];
  ivec2 thread = ivec2(gl_LocalInvocationID);
  int count = shape[AXIS];
  int rows = AXIS == 0 ? shape.y * shape.z : count;
  int row_quads = shape.w >> 2;
  int stride = AXIS == 2 ? row_quads * shape.y : row_quads;
  int batch = int(gl_WorkGroupID.z) * (AXIS == 2 ? row_quads : row_quads * shape.y);
  int first_row = int(gl_WorkGroupID.x) * TILE;
  int column = int(gl_WorkGroupID.y) * QUADS + thread.x;

  const int LOADS = TERMS / GROUP_Y;
  vec4 matrix_quads[LOADS], field_quads[LOADS];
  for (int n = 0; n < LOADS; ++n) {
    int k = thread.y + n * GROUP_Y;
    int output_quad = AXIS == 0 ? column : (first_row >> 2) + thread.x;
    matrix_quads[n] = field_quads[n] = vec4(0);
    if (k < count && 4 * output_quad < count) matrix_quads[n] = tables[MATRIX].quads[k * (matrix_pitch >> 2) + output_quad];
    ivec2 at = AXIS == 0 ? ivec2(thread.x + n / 2 * QUADS, first_row + thread.y + n % 2 * GROUP_Y) : ivec2(column, k);
    if (at.x < row_quads && at.y < rows) field_quads[n] = from[batch + at.y * stride + at.x];
  }
  for (int n = 0; n < LOADS; ++n) {
    int slot = (thread.y + n * GROUP_Y) * QUADS + thread.x;
    right[slot] = AXIS == 0 ? matrix_quads[n] : field_quads[n];
    left[slot] = AXIS == 0 ? field_quads[n] : matrix_quads[n];
  }
  barrier();

  // Along x the left panel is in squares of TILE terms, and a thread's rows are half a tile apart to spread over the banks.
  ivec2 own_rows = AXIS == 0 ? thread.y + ivec2(0, GROUP_Y) : 2 * thread.y + ivec2(0, 1);
  vec4 sums[2] = {vec4(0), vec4(0)};
  for (int k = 0; k < TERMS; ++k) {
    vec2 weights;
#if AXIS == 0
    for (int r = 0; r < 2; ++r) weights[r] = left[(k / TILE * TILE + own_rows[r]) * QUADS + k % TILE / 4][k % 4];
#else
    vec4 four = left[k * QUADS + (thread.y >> 1)];
    weights = (thread.y & 1) == 0 ? four.xy : four.zw;
#endif
    for (int r = 0; r < 2; ++r) sums[r] += weights[r] * right[k * QUADS + thread.x];
  }
  for (int r = 0; r < 2; ++r) {
    if (first_row + own_rows[r] >= rows || column >= row_quads) continue;
    int index = batch + (first_row + own_rows[r]) * stride + column;
#ifdef FACTORS
    sums[r] *= tables[FACTORS].quads[index];
#endif
    to[index] = sums[r];
  }
}
