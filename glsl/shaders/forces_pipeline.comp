// Forces in 3D: buoyancy, vorticity and confinement in one trip through memory. Five values a cell are read and three are
// written, where the separate passes move 21.
//
// A thread holds one row of four cells. When plane z arrives it gets its buoyancy, z - 1 its curl, and z - 2 its force.
// Neighbours in y come through shared memory a plane late, so `v` is finished on plane z - 3.
#include "forces.glsl"
#include "pins.glsl"
#include "tile.glsl"

layout(binding = 0, std430) restrict readonly buffer Inputs { Quad quads[]; } inputs[INPUTS];
layout(binding = FIRST_OUTPUT, std430) restrict writeonly buffer Outputs { Quad quads[]; } outputs[OUTPUTS];

const int ACCELERATION = 0, OLD_V = 1, FORCE_Y = 2, CENTRE_U = 3, CENTRE_W = 4, MAGNITUDE = 5;
shared vec4 exchanged[6][GROUP_X];
int row_threads[2];

vec4 across(int what, int end) { return exchanged[what][row_threads[end]]; }

#if WARPS
vec4 from_west(vec4 row) { return vec4(subgroupShuffleUp(row.w, 1), row.xyz); }
vec4 from_east(vec4 row) { return vec4(row.yzw, subgroupShuffleDown(row.x, 1)); }
#else
shared float passed[GROUP_X];

float from_thread(float own, int step) {
  barrier();
  passed[place.thread] = own;
  barrier();
  return passed[clamp(place.thread + step, 0, GROUP_X - 1)];
}
vec4 from_west(vec4 row) { return vec4(from_thread(row.w, -1), row.xyz); }
vec4 from_east(vec4 row) { return vec4(row.yzw, from_thread(row.x, 1)); }
#endif

int image(int slot, int axis, int index) {
  int count = INPUT_SHAPE[slot][axis];
  return clamp(wrap_or_clamp(index, count, axis), 0, count - 1);
}

Quad next[5];

void fetch(int slot, int plane) {
  ivec3 cell = ivec3(image(slot, 0, place.cell.x), image(slot, 1, place.cell.y), image(slot, 2, plane));
  next[slot] = inputs[slot].quads[index_in(INPUT_SHAPE[slot], cell) >> 2];
}

// A cell's centre needs the face above it.
void fetch_all(int plane) {
  for (int slot = 0; slot < INPUTS; ++slot) fetch(slot, slot == W ? plane + STAGGERED : plane);
}

// Which lanes have this index along an axis that has sides.
bvec4 is_at(int axis, int plane, int index) {
  if (periodic(axis)) return bvec4(false);
  return equal(lanes_along(axis, ivec3(place.cell, plane)), ivec4(index));
}

vec4 central_difference(int axis, int plane, vec4 rule, vec4 low, vec4 own, vec4 high) {
  return 0.5 * (mix(high, rule.z * own + rule.w, is_at(axis, plane, cells[axis] - 1)) -
                mix(low, rule.x * own + rule.y, is_at(axis, plane, 0)));
}

void finish(int axis, int plane, vec4 speed, vec4 before, vec4 own) {
  vec4 force = STAGGERED == 0 ? own : 0.5 * (mix(before, own, is_at(axis, plane, 0)) + mix(own, before, is_at(axis, plane, cells[axis])));
  ivec3 cell = ivec3(place.cell, plane);
  vec4 result = mix(vec4(0), unless_pinned(axis, cell, speed + gain * force), lessThan(lanes_along(0, cell), ivec4(OUTPUT_SHAPE[axis].x)));
  if (owns(0, plane) && inside(cell, OUTPUT_SHAPE[axis].xyz)) outputs[axis].quads[index_in(OUTPUT_SHAPE[axis], cell) >> 2] = packed_quad(result);
}

// Rows beyond a side were loaded from the last one, so the acceleration needs no case for it.
vec4 buoyant(int end, vec4 speed, vec4 acceleration) {
  return unless_pinned(V, ivec3(0, image(V, 1, place.cell.y + end), 0), speed + 0.5 * (acceleration + across(ACCELERATION, end)));
}

// The latest planes of each quantity, newest first.
struct Recent {
  vec4 now, one_ago, two_ago, three_ago;
};
const Recent NONE = Recent(vec4(0), vec4(0), vec4(0), vec4(0));
Recent u = NONE, v = NONE, w = NONE, centre_u = NONE, centre_v = NONE, centre_w = NONE, magnitude = NONE;
Recent curl_x = NONE, curl_y = NONE, curl_z = NONE, force_y = NONE, force_z = NONE;

void push(inout Recent recent, vec4 newest) { recent = Recent(newest, recent.now, recent.one_ago, recent.two_ago); }

// On the plane before the latest.
vec4 derivative(int component, int axis, int plane, Recent centred) {
  vec4 own = centred.one_ago;
  vec4 rule = velocity_ghosts[3 * component + axis];
  int what = component == U ? CENTRE_U : CENTRE_W;
  if (axis == 0) return central_difference(0, plane - 1, rule, from_west(own), own, from_east(own));
  if (axis == 1) return central_difference(1, plane - 1, rule, across(what, 0), own, across(what, 1));
  return central_difference(2, plane - 1, rule, centred.two_ago, own, centred.now);
}

void take_plane(int plane) {
  push(u, unpacked(next[U]));
  push(w, unpacked(next[W]));
  vec4 old_v = unpacked(next[V]);
  vec4 acceleration = BUOYANCY(unpacked(next[DENSITY]), INPUTS == 5 ? unpacked(next[4]) : vec4(0));
  fetch_all(plane + 1);
  push(centre_u, STAGGERED != 0 ? 0.5 * (u.now + from_east(u.now)) : u.now);
  push(centre_w, STAGGERED != 0 ? 0.5 * (w.now + w.one_ago) : w.now);
  barrier();
  exchanged[ACCELERATION][place.thread] = acceleration;
  exchanged[OLD_V][place.thread] = old_v;
  exchanged[FORCE_Y][place.thread] = force_y.now;
  exchanged[CENTRE_U][place.thread] = centre_u.one_ago;
  exchanged[CENTRE_W][place.thread] = centre_w.one_ago;
  exchanged[MAGNITUDE][place.thread] = magnitude.now;
  barrier();

  push(v, STAGGERED != 0 ? buoyant(0, old_v, acceleration) : old_v + acceleration);
  push(centre_v, STAGGERED != 0 ? 0.5 * (v.now + buoyant(1, across(OLD_V, 1), acceleration)) : v.now);
  push(curl_x, derivative(W, 1, plane, centre_w) - derivative(V, 2, plane, centre_v));
  push(curl_y, derivative(U, 2, plane, centre_u) - derivative(W, 0, plane, centre_w));
  push(curl_z, derivative(V, 0, plane, centre_v) - derivative(U, 1, plane, centre_u));
  push(magnitude, sqrt(curl_x.now * curl_x.now + curl_y.now * curl_y.now + curl_z.now * curl_z.now));

  const vec4 REPEAT = vec4(1, 0, 1, 0);
  vec4 own = magnitude.one_ago;
  vec4 slope_x = central_difference(0, plane - 2, REPEAT, from_west(own), own, from_east(own));
  vec4 slope_y = central_difference(1, plane - 2, REPEAT, across(MAGNITUDE, 0), own, across(MAGNITUDE, 1));
  vec4 slope_z = central_difference(2, plane - 2, REPEAT, magnitude.two_ago, own, magnitude.now);
  mat4x3 by_cell;
  for (int i = 0; i < 4; ++i) {
    by_cell[i] = confinement(vec3(slope_x[i], slope_y[i], slope_z[i]), softening * own[i],
                             vec3(curl_x.one_ago[i], curl_y.one_ago[i], curl_z.one_ago[i]));
  }
  mat3x4 force = transpose(by_cell);
  push(force_y, force[1]);
  push(force_z, force[2]);

  finish(U, plane - 2, u.two_ago, from_west(force[0]), force[0]);
  finish(V, plane - 3, v.three_ago, across(FORCE_Y, 0), force_y.one_ago);
  finish(W, plane - 2, STAGGERED != 0 ? w.three_ago : w.two_ago, force_z.one_ago, force_z.now);
}

void main() {
  find_place();
  row_threads[0] = place.thread < tile_threads.x ? place.thread : place.thread - tile_threads.x;
  row_threads[1] = place.thread + tile_threads.x < GROUP_X ? place.thread + tile_threads.x : place.thread;
  int first = place.planes.x - REACH;
  fetch(W, first);
  w.now = unpacked(next[W]);
  fetch_all(first);
  for (int plane = first; plane < place.planes.y + REACH; ++plane) take_plane(plane);
}
