// The samples of a staggered component that a side holds at its own value.
#include "common.glsl"

bool is_pinned(int component, ivec3 cell) {
  vec4 rule = velocity_ghosts[4 * component];
  return STAGGERED != 0 && ((cell[component] == 0 && rule.x < 0) || (cell[component] == cells[component] && rule.z < 0));
}

// `value`, unless the sample is pinned to its side's value.
float unless_pinned(int component, ivec3 cell, float value) {
  if (STAGGERED == 0) return value;
  vec4 rule = velocity_ghosts[4 * component];
  if (cell[component] == 0 && rule.x < 0) return 0.5 * rule.y;
  if (cell[component] == cells[component] && rule.z < 0) return 0.5 * rule.w;
  return value;
}

// For four cells in a row.
vec4 unless_pinned(int component, ivec3 first, vec4 values) {
  if (STAGGERED == 0) return values;
  vec4 rule = velocity_ghosts[4 * component];
  ivec4 lanes = lanes_along(component, first);
  values = mix(values, vec4(0.5 * rule.w), equal(lanes, ivec4(rule.z < 0 ? cells[component] : -1)));
  return mix(values, vec4(0.5 * rule.y), equal(lanes, ivec4(rule.x < 0 ? 0 : -1)));
}
