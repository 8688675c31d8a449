// Transform, four cells in x a thread. It is bound by latency, so eight terms are loaded at once.
#include "common.glsl"

layout(binding = FROM, std430) restrict readonly buffer From { vec4 from[]; };
layout(binding = FIRST_OUTPUT + TO, std430) restrict writeonly buffer To { vec4 to[]; };

void main() {
  ivec4 shape = INPUT_SHAPE[FROM];
  ivec3 cell = ivec3(gl_GlobalInvocationID) * ivec3(4, 1, 1);
  if (!inside(cell, shape.xyz)) return;
  int line_start = index_in(shape, cell - step_along(AXIS) * cell[AXIS]) >> 2;
  int stride = index_in(shape, step_along(AXIS)) >> 2;
  int count = shape[AXIS];

  vec4 sum = vec4(0);
  for (int first = 0; first < count; first += 8) {
    for (int k = 0; k < 8; ++k) {
      int i = min(first + k, count - 1);
      int entry = i * matrix_pitch + cell[AXIS];
#if AXIS == 0
      // The row's padding is zero, which ends the sum.
      sum += from[line_start + (first >> 2) + k / 4][k % 4] * tables[MATRIX].quads[entry >> 2];
#else
      sum += (first + k < count ? tables[MATRIX].quads[entry >> 2][entry & 3] : 0) * from[line_start + i * stride];
#endif
    }
  }
  int index = index_in(shape, cell) >> 2;
#ifdef FACTORS
  sum *= tables[FACTORS].quads[index];
#endif
  to[index] = sum;
}
