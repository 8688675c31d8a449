// Adds the groups' partial sums in fp64, in a fixed order. One group.
#include "common.glsl"

layout(binding = PARTIAL_SUMS, std430) restrict readonly buffer PartialSums { vec2 partial_sums[]; };
layout(binding = FIRST_OUTPUT, std430) restrict writeonly buffer Outputs { float value; } outputs[OUTPUTS];

shared dvec2 totals[GROUP_X];

void main() {
  int thread = int(gl_LocalInvocationIndex);
  dvec2 total = dvec2(0);
  // Eight loads are in flight at once.
  for (int first = thread; first < parts; first += 8 * GROUP_X) {
    for (int k = 0; k < 8; ++k) {
      int part = first + k * GROUP_X;
      total += dvec2(part < parts ? partial_sums[part] : vec2(0));
    }
  }
  totals[thread] = total;
  for (int width = GROUP_X / 4; width > 0; width /= 4) {
    barrier();
    if (thread < width) totals[thread] += totals[thread + width] + totals[thread + 2 * width] + totals[thread + 3 * width];
  }
  if (thread != 0) return;
#ifdef FIRST_SUM
  outputs[FIRST_SUM].value = float(totals[0].x);
#endif
#ifdef SECOND_SUM
  outputs[SECOND_SUM].value = float(totals[0].y);
#endif
}
