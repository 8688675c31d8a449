// A thread's place in a pipelined kernel, and its accesses of four cells. See solvers/tiling.hpp.
#include "sides.glsl"

const int ROWS = DIM - 1;  // rows of four cells that a thread holds
const int MARCH = DIM - 1;
const ivec2 MARGIN = ivec2((REACH + 3) / 4 * 4, (REACH + 1) / 2 * 2);

#define HAS_HALVES (INPUT_HALVES & 1)
#if HAS_HALVES
#define Quad uvec2
vec4 unpacked(Quad quad) { return vec4(unpackHalf2x16(quad.x), unpackHalf2x16(quad.y)); }
Quad packed_quad(vec4 values) { return Quad(packHalf2x16(values.xy), packHalf2x16(values.zw)); }
#else
#define Quad vec4
vec4 unpacked(Quad quad) { return quad; }
Quad packed_quad(vec4 values) { return values; }
#endif

layout(binding = RHS, std430) restrict readonly buffer Rhs { Quad rhs_quads[]; };
#ifdef FROM
layout(binding = FROM, std430) restrict readonly buffer From { Quad from_quads[]; };
#endif
layout(binding = FIRST_OUTPUT + TO, std430) restrict writeonly buffer To { Quad to_quads[]; };

struct Place {
  int thread;
  ivec2 in_tile;  // in threads
  ivec2 corner;   // of the tile, in cells; y is 0 in 2D
  ivec2 cell;     // the thread's first
  bool owner;     // whether its cells are right, and no other group's
  int first_plane;
  int end_plane;
};

Place find_place() {
  Place place;
  place.thread = int(gl_LocalInvocationIndex);
  place.in_tile = DIM == 2 ? ivec2(place.thread, 0) : ivec2(place.thread % tile_threads.x, place.thread / tile_threads.x);
  ivec3 start = tile_origin + ivec3(gl_WorkGroupID) * tile_stride;
  place.corner = start.xy;
  place.cell = start.xy + place.in_tile * ivec2(4, 2);
  place.owner = place.in_tile.y < tile_threads.y;
  for (int axis = 0; axis < DIM - 1; ++axis) {
    bool reaches_sides = MARGIN_AT_SIDES == 0 && !periodic(axis);
    int low = reaches_sides && gl_WorkGroupID[axis] == 0 ? 0 : start[axis] + MARGIN[axis];
    int high = reaches_sides && gl_WorkGroupID[axis] == gl_NumWorkGroups[axis] - 1
                   ? cells[axis]
                   : min(start[axis] + MARGIN[axis] + tile_stride[axis], cells[axis]);
    place.owner = place.owner && place.cell[axis] >= low && place.cell[axis] < high;
  }
  place.first_plane = start.z;
  place.end_plane = min(start.z + tile_stride.z, cells[MARCH]);
  return place;
}

int row_values(ivec4 shape) { return DIM == 3 ? shape.w : 0; }
int plane_values(ivec4 shape) { return DIM == 3 ? shape.w * shape.y : shape.w; }

void store_row(Place place, int row, int plane, vec4 values) {
  if (!place.owner || plane < place.first_plane || plane >= place.end_plane) return;
  if (DIM == 3 && place.cell.y + row >= cells.y) return;
  ivec4 shape = OUTPUT_SHAPE[TO];
  to_quads[plane * (plane_values(shape) >> 2) + (((place.cell.y + row) * row_values(shape) + place.cell.x) >> 2)] = packed_quad(values);
}
