// Leaves each group's totals for add_up.comp.
#include "common.glsl"

#if SUMS
layout(binding = PARTIAL_SUMS, std430) restrict writeonly buffer PartialSums { vec2 partial_sums[]; };

const uint GROUP_THREADS = GROUP_X * GROUP_Y * GROUP_Z;
const uint GROUP_TERMS = WARPS != 0 ? GROUP_THREADS / 32 : GROUP_THREADS;
shared vec2 group_terms[GROUP_TERMS];

// Every thread of the group must call it.
void publish_sums(vec2 terms) {
#if WARPS
  terms = subgroupAdd(terms);
  if (subgroupElect()) group_terms[gl_SubgroupID] = terms;
#else
  group_terms[gl_LocalInvocationIndex] = terms;
#endif
  barrier();
  if (gl_LocalInvocationIndex != 0) return;
  vec2 total = vec2(0);
  for (uint i = 0; i < GROUP_TERMS; ++i) total += group_terms[i];
  uvec3 group = gl_WorkGroupID;
  partial_sums[(group.z * gl_NumWorkGroups.y + group.y) * gl_NumWorkGroups.x + group.x] = total;
}
#else
void publish_sums(vec2 terms) {}
#endif
