// Emit, in place. Only the sources' bounding box is touched.
#include "velocity.glsl"

// The quads of a row of sources; see source_column in solvers/flow_passes.hpp.
const int BALL = 0, DRIVE = 1, AXIS = 2, SPEEDS = 3, AMOUNTS = 4, ROW = 6;

vec3 unit(vec3 v) { return dot(v, v) > 0 ? v * inversesqrt(dot(v, v)) : vec3(0); }

float cover(vec3 from_centre, float radius) { return clamp(radius + 0.5 - length(from_centre), 0, 1); }

// The period goes in first, where it is exact.
vec3 shortest(vec3 position, vec3 centre) {
  vec3 period = vec3(cells) * vec3(periodic(0), periodic(1), periodic(2));
  vec3 turn = mix(vec3(0), sign(position - centre) * period, greaterThan(2 * abs(position - centre), period));
  return opaque(vec4(position - turn, 0)).xyz - centre;
}

void compute(ivec3 cell) {
  for (int slot = 0; slot < OUTPUTS; ++slot) result[slot] = writes(slot, cell) ? previous(slot, cell) : 0;

  for (int row = 0; row < ROW * source_count; row += ROW) {
    vec4 ball = tables[SOURCES].quads[row + BALL];
    vec3 from_centre = shortest(vec3(cell), ball.xyz);
    if (length(from_centre) > ball.w + 1) continue;

    for (int scalar = 0; scalar < OUTPUTS - DIM; ++scalar) {
      result[DIM + scalar] += cover(from_centre, ball.w) * tables[SOURCES].quads[row + AMOUNTS + scalar / 4][scalar % 4];
    }
    vec4 drive = tables[SOURCES].quads[row + DRIVE];
    vec3 axis = tables[SOURCES].quads[row + AXIS].xyz;
    vec2 speeds = tables[SOURCES].quads[row + SPEEDS].xy;
    for (int component = 0; component < DIM; ++component) {
      vec3 d = shortest(vec3(cell) + sample_offset(component), ball.xyz);
      vec3 target = drive.xyz + speeds.x * unit(d) + speeds.y * unit(cross(axis, d));
      result[component] += cover(d, ball.w) * (target[component] - drive.w * result[component]);
    }
  }
  for (int component = 0; component < DIM; ++component) result[component] = unless_pinned(component, cell, result[component]);
}
