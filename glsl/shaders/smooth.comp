// Smooth: correction, HALF_SWEEPS red-black half-sweeps, restriction and norms in one trip through memory. Two values a
// cell are read and one is written.
//
// When plane z arrives, half-sweep s works on plane z - s. Colours alternate with both s and the plane, so all of the
// half-sweeps work on the same cells of the tile, the *active* ones, and read the others as the last plane left them.
// One more stage gives the first colour's residual; the second's follows from its last update. Cells outside the grid
// hold zero, and an infinite divisor keeps them so.
#include "lines.glsl"
#include "sums.glsl"
#include "tile.glsl"

#ifdef CORRECTION
layout(binding = CORRECTION, std430) restrict readonly buffer Correction { float correction[]; };
#endif
#ifdef COARSE_RHS
layout(binding = FIRST_OUTPUT + COARSE_RHS, std430) restrict writeonly buffer CoarseRhs { vec2 coarse_pairs[]; };
#endif

const int STAGES = REACH;
const int LEAD = REACH | 1;  // planes read before the first that is written; odd, so that planes come in fixed pairs

// Coefficients by plane, from LEAD + STAGES before the group's first.
const int TABLE_PLANES = MAX_PLANES + 3 * LEAD + 1;
shared vec4 plane_lines[TABLE_PLANES];
shared vec2 plane_weights[TABLE_PLANES];

// Each stage's active cells, for the next plane's neighbours. The last slot stays zero, for threads at the tile's edge.
#define SHARES_ROWS (DIM == 3 || WARPS == 0)
#if SHARES_ROWS
shared vec2 shared_pairs[STAGES][ROWS][GROUP_X + 1];
#endif

Place place;
int west_thread, east_thread, row_threads[2];
int row_starts[ROWS];  // in quads; negative outside the grid
vec4 column_lines[4], row_lines[ROWS];

// Indexed by how many planes ago they arrived.
vec4 x[STAGES + 2][ROWS], b[STAGES + 1][ROWS];
Quad next_x[ROWS], next_rhs[ROWS];
vec2 restricted = vec2(0), squares = vec2(0);

// The index that this one stands for, or a negative number outside the grid.
int grid_index(int index, int axis) {
  if (periodic(axis)) index = wrap_or_clamp(index, cells[axis], axis);
  return index < cells[axis] ? index : -1;
}

// With the weight and, once, the shift folded into the divisor.
vec4 line_or_outside(int axis, int index) {
  index = grid_index(index, axis);
  if (index < 0) return vec4(0, 0, uintBitsToFloat(0x7f800000u), 0);
  vec4 coefficients = line(axis, index);
  coefficients.z = (coefficients.z + (axis == 0 ? shift : 0)) / weight;
  return coefficients;
}

vec2 weights_or_outside(int axis, int index) {
  index = grid_index(index, axis);
  return index < 0 ? vec2(0) : interpolation_weights(axis, index);
}

int table_row(int plane) { return plane - place.first_plane + LEAD + STAGES; }

bool owns_plane(int plane) { return plane >= place.first_plane && plane < place.end_plane; }

void fetch(int plane) {
  plane = grid_index(plane, MARCH);
  for (int row = 0; row < ROWS; ++row) {
    next_x[row] = next_rhs[row] = Quad(0);
    if (plane < 0 || row_starts[row] < 0) continue;
    int index = plane * (plane_values(INPUT_SHAPE[RHS]) >> 2) + row_starts[row];
    next_rhs[row] = rhs_quads[index];
#ifdef FROM
    next_x[row] = from_quads[index];
#endif
  }
}

#ifdef CORRECTION
#include "smooth_correction.glsl"
#endif

// The inactive cell beside the thread's four, on the side where an active one needs it.
float beside(int stage, int row, bool west) {
#if SHARES_ROWS
  return west ? shared_pairs[stage - 1][row][west_thread].y : shared_pairs[stage - 1][row][east_thread].x;
#else
  float value = west ? subgroupShuffleUp(x[stage][row].w, 1) : subgroupShuffleDown(x[stage][row].x, 1);
  return (west ? west_thread : east_thread) == GROUP_X ? 0 : value;
#endif
}

// Runs one stage on the active cells, and returns their residuals if it is one of the last two.
void run_stage(int stage, int plane, int parity, out vec2 residuals[ROWS]) {
  vec4 plane_line = plane_lines[table_row(plane - stage)];
  for (int row = 0; row < ROWS; ++row) {
    int first = (row + parity + 1) & 1;
    vec4 self = x[stage][row];
    float outer = beside(stage, row, first == 0);
#if DIM == 3
    vec2 across = shared_pairs[stage - 1][1 - row][row_threads[row]];
#endif
    for (int k = 0; k < 2; ++k) {
      int i = first + 2 * k;
      float residual = b[stage][row][i] + shift * self[i];
      float divisor = column_lines[i].z + plane_line.z;
      float diagonal = shift + column_lines[i].x + column_lines[i].y + plane_line.x + plane_line.y;
      residual = less_couplings(residual, column_lines[i].xy, i == 0 ? outer : self[max(i - 1, 0)], self[i], i == 3 ? outer : self[min(i + 1, 3)]);
#if DIM == 3
      float inner = x[stage][1 - row][i];
      residual = less_couplings(residual, row_lines[row].xy, row == 0 ? across[k] : inner, self[i], row == 0 ? inner : across[k]);
      divisor += row_lines[row].z;
      diagonal += row_lines[row].x + row_lines[row].y;
#endif
      residual = less_couplings(residual, plane_line.xy, x[stage + 1][row][i], self[i], x[stage - 1][row][i]);
      if (stage <= HALF_SWEEPS) {
        float updated = self[i] - residual / divisor;
        // The residual must be that of the values as they are stored.
        if (HAS_HALVES != 0 && RESIDUAL != 0 && stage >= HALF_SWEEPS - 1) updated = rounded_to_half(updated);
        x[stage][row][i] = updated;
        precise float change = updated - self[i];
        residual += diagonal * change;
      }
      residuals[row][k] = residual;
    }
  }
}

// Adds the active cells' residuals on a plane to the norm, and returns their part of the two coarse cells.
vec2 gather_residuals(int plane, int parity, vec2 residuals[ROWS]) {
  vec2 sum = vec2(0);
  for (int row = 0; row < ROWS; ++row) {
    int first = (row + parity + 1) & 1;
    if (owns_plane(plane)) squares.x += dot(residuals[row], residuals[row]);
    sum += residuals[row] * vec2(column_lines[first].w, column_lines[first + 2].w) * (DIM == 3 ? row_lines[row].w : 1);
  }
  return 4 * plane_lines[table_row(plane)].w * sum;
}

void store_coarse(int plane, vec2 values) {
#ifdef COARSE_RHS
  if (!place.owner || !owns_plane(plane)) return;
  ivec4 shape = OUTPUT_SHAPE[COARSE_RHS];
  coarse_pairs[((plane >> 1) * plane_values(shape) + (place.cell.y >> 1) * row_values(shape) + (place.cell.x >> 1)) >> 1] = values;
#endif
}

void take_plane(int plane, int parity) {
  for (int row = 0; row < ROWS; ++row) {
    for (int age = STAGES + 1; age > 0; --age) x[age][row] = x[age - 1][row];
    for (int age = STAGES; age > 0; --age) b[age][row] = b[age - 1][row];
    x[0][row] = unpacked(next_x[row]);
    b[0][row] = rhs_scale * unpacked(next_rhs[row]);
    if (RHS_SQUARES != 0 && owns_plane(plane)) squares.y += dot(b[0][row], b[0][row]);
  }
  fetch(plane + 1);
#ifdef CORRECTION
  add_correction(plane, parity);
#endif

  vec2 residuals[ROWS];
  for (int stage = 1; stage <= HALF_SWEEPS; ++stage) run_stage(stage, plane, parity, residuals);
  for (int row = 0; row < ROWS; ++row) store_row(place, row, plane - HALF_SWEEPS, x[HALF_SWEEPS][row]);
#if RESIDUAL
  vec2 second_colour = gather_residuals(plane - HALF_SWEEPS, parity, residuals);
  run_stage(STAGES, plane, parity, residuals);
  restricted += gather_residuals(plane - STAGES, parity, residuals);
  if (parity == 0) {  // that completes a pair of planes
    store_coarse(plane - STAGES - 1, restricted);
    restricted = vec2(0);
  }
  restricted += second_colour;
#endif

#if SHARES_ROWS
  barrier();
  for (int age = 0; age < STAGES; ++age) {
    for (int row = 0; row < ROWS; ++row) {
      shared_pairs[age][row][place.thread] = ((row + parity) & 1) == 1 ? x[age][row].xz : x[age][row].yw;
    }
  }
  barrier();
#endif
}

void set_up() {
  place = find_place();
  west_thread = place.in_tile.x > 0 ? place.thread - 1 : GROUP_X;
  east_thread = place.in_tile.x + 1 < tile_threads.x ? place.thread + 1 : GROUP_X;
  row_threads[0] = place.in_tile.y > 0 ? place.thread - tile_threads.x : GROUP_X;
  row_threads[1] = place.in_tile.y + 1 < tile_threads.y ? place.thread + tile_threads.x : GROUP_X;

  int column = grid_index(place.cell.x, 0);
  for (int i = 0; i < 4; ++i) column_lines[i] = line_or_outside(0, place.cell.x + i);
  for (int row = 0; row < ROWS; ++row) {
    int y = DIM == 3 ? grid_index(place.cell.y + row, 1) : 0;
    row_starts[row] = column < 0 || y < 0 ? -1 : (y * row_values(INPUT_SHAPE[RHS]) + column) >> 2;
    if (DIM == 3) row_lines[row] = line_or_outside(1, place.cell.y + row);
    for (int age = 0; age <= STAGES; ++age) x[age][row] = b[age][row] = vec4(0);
#if SHARES_ROWS
    for (int age = 0; age < STAGES; ++age) {
      shared_pairs[age][row][place.thread] = vec2(0);
      if (place.thread == 0) shared_pairs[age][row][GROUP_X] = vec2(0);
    }
#endif
  }
  fetch(place.first_plane - LEAD);

  for (int row = place.thread; row < tile_stride.z + 3 * LEAD + 1; row += GROUP_X) {
    plane_lines[row] = line_or_outside(MARCH, row - table_row(0));
    plane_weights[row] = weights_or_outside(MARCH, row - table_row(0));
  }
  barrier();
}

void main() {
  set_up();
#ifdef CORRECTION
  set_up_correction();
#endif
  for (int plane = place.first_plane - LEAD; plane < place.end_plane + REACH; plane += 2) {
    take_plane(plane, 1);
    take_plane(plane + 1, 0);
  }
  publish_sums(place.owner ? squares : vec2(0));
}
