// A thread's place in a fused kernel, and its accesses of four cells. See solvers/tiling.hpp.
#include "sides.glsl"

#define HAS_HALVES (INPUT_HALVES & 1)
#if HAS_HALVES
#define Quad uvec2
vec4 unpacked(Quad quad) { return unpacked_halves(quad); }
Quad packed_quad(vec4 values) { return packed_halves(values); }
vec4 as_stored(vec4 values) { return rounded_to_half(values); }
#else
#define Quad vec4
vec4 unpacked(Quad quad) { return quad; }
Quad packed_quad(vec4 values) { return values; }
vec4 as_stored(vec4 values) { return values; }
#endif

struct Place {
  int thread;
  ivec2 in_tile;  // in threads
  ivec2 corner;   // of the tile
  ivec2 cell;     // the thread's first
  // [begin, end) of the rows and planes in which its cells are right, in the grid, and no other group's.
  ivec2 rows;
  ivec2 planes;
};

Place place;

bool holds(ivec2 span, int index) { return index >= span.x && index < span.y; }

void find_place() {
  int lanes = DIM == 2 ? 32 : tile_threads.x;
  place.thread = int(gl_LocalInvocationIndex);
  place.in_tile = ivec2(place.thread % lanes, place.thread / lanes);
  ivec3 start = tile_origin + ivec3(gl_WorkGroupID) * tile_stride;
  place.corner = start.xy;
  place.cell = start.xy + place.in_tile * ivec2(4, ROWS);
  ivec2 owned[2];
  for (int axis = 0; axis < 2; ++axis) {
    int inner = start[axis] + margins[axis];
    owned[axis] = ivec2(gl_WorkGroupID[axis] == 0 ? 0 : inner,
                        gl_WorkGroupID[axis] == gl_NumWorkGroups[axis] - 1 ? tile_cells[axis] : inner + tile_stride[axis]);
  }
  place.rows = holds(owned[0], place.cell.x) && place.in_tile.y < tile_threads.y ? owned[1] : ivec2(0);
  place.planes = DIM == 2 ? ivec2(0, 1) : ivec2(start.z, min(start.z + tile_stride.z, tile_cells.z));
}

bool owns(int row, int plane) { return holds(place.rows, place.cell.y + row) && holds(place.planes, plane); }
