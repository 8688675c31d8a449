// Copy, 16 bytes a thread, padding included.
#include "common.glsl"

layout(binding = FROM, std430) restrict readonly buffer From { uvec4 from[]; };
layout(binding = FIRST_OUTPUT + TO, std430) restrict writeonly buffer To { uvec4 to[]; };

void main() {
  uint index = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * GROUP_X + gl_GlobalInvocationID.x;
  if (index < quads) to[index] = from[index];
}
