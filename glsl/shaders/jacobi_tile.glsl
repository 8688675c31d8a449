// What the fused Jacobi shaders share. They continue the grid beyond its sides by its mirror image, negated at a side that
// holds zero. A sweep preserves that symmetry, so only loading knows about sides.
#include "jacobi.glsl"
#include "relax_tile.glsl"

layout(binding = RHS, std430) restrict readonly buffer RhsWords { uint rhs_words[]; };
#ifdef FROM
layout(binding = FROM, std430) restrict readonly buffer FromWords { uint from_words[]; };
#endif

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
vec4 column_signs;
bool straight;  // whether the columns are the thread's own

void find_columns() {
  for (int i = 0; i < 4; ++i) {
    Image image = image_of(place.cell.x + i, 0);
    columns[i] = image.index;
    column_signs[i] = image.sign;
  }
  straight = place.cell.x >= 0 && place.cell.x + 3 < cells.x;
}

// Four values on their way from memory. Nothing is done to them before they are needed, since that would wait for them.
#define Fetched uvec4
#define GATHER(words, at) uvec4(words[at.x], words[at.y], words[at.z], words[at.w])
#if HAS_HALVES
Fetched whole(Quad quad) { return Fetched(quad, 0, 0); }
vec4 values_of(Fetched words) {
  uvec4 halves = (straight ? words.xxyy : words) >> (16 * (columns & 1));
  return vec4(unpackHalf2x16(halves.x).x, unpackHalf2x16(halves.y).x, unpackHalf2x16(halves.z).x, unpackHalf2x16(halves.w).x);
}
#else
Fetched whole(Quad quad) { return floatBitsToUint(quad); }
vec4 values_of(Fetched words) { return uintBitsToFloat(words); }
#endif

// Loads the rows that begin at these indices.
void fetch(int starts[ROWS], out Fetched x[ROWS], out Fetched rhs[ROWS]) {
  for (int row = 0; row < ROWS; ++row) x[row] = Fetched(0);
  if (straight) {
    for (int row = 0; row < ROWS; ++row) {
      rhs[row] = whole(rhs_quads[(starts[row] + columns.x) >> 2]);
#ifdef FROM
      x[row] = whole(from_quads[(starts[row] + columns.x) >> 2]);
#endif
    }
  } else {
    for (int row = 0; row < ROWS; ++row) {
      ivec4 at = (starts[row] + columns) >> HAS_HALVES;
      rhs[row] = GATHER(rhs_words, at);
#ifdef FROM
      x[row] = GATHER(from_words, at);
#endif
    }
  }
}

// With zeros in the row's padding.
void store_padded(int row, int plane, vec4 values) {
  store_row(row, plane, mix(vec4(0), values, lessThan(place.cell.x + ivec4(0, 1, 2, 3), ivec4(cells.x))));
}

// `beside` is the cell beyond each end of the row. The row below forms three of the same diagonal sums, so a compiler
// can share them.
vec4 four_neighbours(vec4 above, vec4 self, vec2 beside, vec4 below) {
  return (above + vec4(beside.x, self.xyz)) + (vec4(self.yzw, beside.y) + below);
}
