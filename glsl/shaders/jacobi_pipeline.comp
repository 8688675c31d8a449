// REACH Jacobi sweeps in one trip through memory: two values a cell read and one written, for all of them.
//
// Each sweep is a stage that lags the one before by a plane. A stage keeps its last plane, and the partial update of
// that plane, which lacks only the neighbour in the next. The grid is continued beyond its sides by its mirror image,
// negated at a side that holds zero. A sweep preserves that symmetry, so only loading knows about sides.
#include "jacobi.glsl"
#include "tile.glsl"

layout(binding = RHS, std430) restrict readonly buffer RhsWords { uint rhs_words[]; };
#ifdef FROM
layout(binding = FROM, std430) restrict readonly buffer FromWords { uint from_words[]; };
#endif

#define SHARES_ROWS (DIM == 3 || WARPS == 0)
#if SHARES_ROWS
shared vec4 shared_rows[REACH][ROWS][GROUP_X];
#endif

// Planes in flight ahead of the first stage, and planes a trip of the main loop.
const int PREFETCH = DIM == 2 ? 2 : 1;
const int UNROLL = DIM == 2 && WARPS != 0 ? 4 : 2;

struct Image {
  int index;
  float sign;
};

Image image_of(int index, int axis) {
  int count = cells[axis];
  if (index >= 0 && index < count) return Image(index, 1);
  int beyond = index < 0 ? -1 - index : index - count;  // 0 for the ghost
  bool low = (index < 0) != periodic(axis);
  float factor = periodic(axis) || SIGNED_IMAGES == 0 ? 1 : index < 0 ? ghosts[axis].x : ghosts[axis].z;
  if (factor == 0) {  // the mirror lies on the ghost
    factor = beyond == 0 ? 0 : -1;
    --beyond;
  }
  return Image(clamp(low ? beyond : count - 1 - beyond, 0, count - 1), factor);
}

ivec4 columns;
bool straight;  // whether the columns are the thread's own
int row_starts[ROWS];
vec4 row_signs[ROWS];

#if HAS_HALVES
#define HALF_AT(words, index) ((words[(index) >> 1] >> (16 * ((index) & 1))) & 0xffffu)
#define GATHER(words, at) Quad(HALF_AT(words, at.x) | HALF_AT(words, at.y) << 16, HALF_AT(words, at.z) | HALF_AT(words, at.w) << 16)
#else
#define GATHER(words, at) uintBitsToFloat(uvec4(words[at.x], words[at.y], words[at.z], words[at.w]))
#endif

void fetch(int plane, int row, out Quad x, out Quad rhs) {
  ivec4 at = image_of(plane, MARCH).index * plane_values(INPUT_SHAPE[RHS]) + row_starts[row] + columns;
  x = Quad(0);
  if (straight) {
    rhs = rhs_quads[at.x >> 2];
#ifdef FROM
    x = from_quads[at.x >> 2];
#endif
  } else {
    rhs = GATHER(rhs_words, at);
#ifdef FROM
    x = GATHER(from_words, at);
#endif
  }
}

// The sum of the neighbours within the plane. What it gives at the tile's edge does not matter.
vec4 neighbours_in_plane(Place place, int stage, int row, vec4 rows[ROWS]) {
  vec4 self = rows[row];
#if WARPS
  float west = subgroupShuffleUp(self.w, 1);
  float east = subgroupShuffleDown(self.x, 1);
#else
  float west = shared_rows[stage][row][max(place.thread - 1, 0)].w;
  float east = shared_rows[stage][row][min(place.thread + 1, GROUP_X - 1)].x;
#endif
  vec4 sum = vec4(west, self.xyz) + vec4(self.yzw, east);
#if DIM == 3
  int other = row == 0 ? max(place.thread - tile_threads.x, 0) : min(place.thread + tile_threads.x, GROUP_X - 1);
  sum += rows[1 - row] + shared_rows[stage][1 - row][other];
#endif
  return sum;
}

void main() {
  Place place = find_place();
  vec4 column_signs;
  for (int i = 0; i < 4; ++i) {
    Image image = image_of(place.cell.x + i, 0);
    columns[i] = image.index;
    column_signs[i] = image.sign;
  }
  straight = place.cell.x >= 0 && place.cell.x + 3 < cells.x;
  for (int row = 0; row < ROWS; ++row) {
    Image image = DIM == 3 ? image_of(place.cell.y + row, 1) : Image(0, 1);
    row_starts[row] = image.index * row_values(INPUT_SHAPE[RHS]);
    row_signs[row] = image.sign * column_signs;
  }
  bvec4 in_grid = lessThan(place.cell.x + ivec4(0, 1, 2, 3), ivec4(cells.x));

  vec4 last[REACH][ROWS], partial[REACH][ROWS], source[REACH][ROWS];
  Quad next_x[PREFETCH][ROWS], next_rhs[PREFETCH][ROWS];
  for (int row = 0; row < ROWS; ++row) {
    for (int stage = 0; stage < REACH; ++stage) last[stage][row] = partial[stage][row] = source[stage][row] = vec4(0);
    for (int k = 0; k < PREFETCH; ++k) fetch(place.first_plane - REACH + k, row, next_x[k][row], next_rhs[k][row]);
  }

  for (int first = place.first_plane - REACH; first < place.end_plane + REACH; first += UNROLL) {
    for (int k = 0; k < UNROLL; ++k) {
      int plane = first + k;
      for (int row = 0; row < ROWS; ++row) {
        vec4 x = unpacked(next_x[k % PREFETCH][row]);
        vec4 b = JACOBI_SOURCE(unpacked(next_rhs[k % PREFETCH][row]));
        fetch(plane + PREFETCH, row, next_x[k % PREFETCH][row], next_rhs[k % PREFETCH][row]);
#if SIGNED_IMAGES
        vec4 signs = row_signs[row] * image_of(plane, MARCH).sign;
        x *= signs;
        b *= signs;
#endif
        for (int stage = 0; stage < REACH; ++stage) {
          vec4 updated = JACOBI_ADD(partial[stage][row], x);
          vec4 earlier_b = source[stage][row];
          partial[stage][row] = last[stage][row];
          last[stage][row] = x;
          source[stage][row] = b;
#if SHARES_ROWS
          shared_rows[stage][row][place.thread] = x;
#endif
          x = updated;
          b = earlier_b;
        }
        store_row(place, row, plane - REACH, mix(vec4(0), x, in_grid));
      }
#if SHARES_ROWS
      barrier();
#endif
      for (int stage = 0; stage < REACH; ++stage) {
        for (int row = 0; row < ROWS; ++row) {
          partial[stage][row] = JACOBI_ADD(source[stage][row], partial[stage][row] + neighbours_in_plane(place, stage, row, last[stage]));
        }
      }
#if SHARES_ROWS
      barrier();
#endif
    }
  }
}
