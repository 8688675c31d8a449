// Smooth in 2D: correction, any number of red-black sweeps, restriction and norms in one trip through memory. Two values a
// cell are read and one is written. A patch far from the sides, a *uniform* one, takes its coefficients as constants.
#include "patch.glsl"
#include "smooth.glsl"

// By the colour being read: two cells of each thread's first and last row, between two warps' worth of zeros.
shared vec2 edges[2][2][GROUP_X + 64];
shared vec4 row_lines[GROUP_X / 32][ROWS];

// A residual at a patch's edge is of its own copy of a neighbour's values, so all patches must round alike. The compiler
// is not told what these are, or it would simplify the uniform ones' arithmetic.
vec4 uniform_line(int axis) { return opaque(weighted(axis, vec4(1, 1, 2, 0.5))); }

vec4 column_lines[4];
vec4 x[ROWS], b[ROWS];
vec2 averages[ROWS / 2];
vec2 squares = vec2(0);

void load_patch() {
  int column = grid_index(place.cell.x, 0);
  for (int row = 0; row < ROWS; ++row) {
    int y = grid_index(place.cell.y + row, 1);
    bool present = (column | y) >= 0;
    int index = present ? (y * INPUT_SHAPE[RHS].w + column) >> 2 : 0;
    b[row] = mix(vec4(0), rhs_scale * unpacked(rhs_quads[index]), bvec4(present));
#ifdef FROM
    x[row] = mix(vec4(0), unpacked(from_quads[index]), bvec4(present));
#else
    x[row] = vec4(0);
#endif
  }
#ifdef CORRECTION
  vec2 column_weights[4];
  vec4 coarse[ROWS / 2 + 2];
  for (int i = 0; i < 4; ++i) column_weights[i] = weights_or_outside(0, place.cell.x + i);
  for (int n = 0; n < ROWS / 2 + 2; ++n) coarse[n] = along_row(column_weights, coarse_row(n, 0));
  for (int row = 0; row < ROWS; ++row) {
    vec2 weights = weights_or_outside(1, place.cell.y + row);
    for (int i = 0; i < 4; ++i) x[row][i] += interpolated(weights, coarse[row / 2 + 1][i], coarse[row / 2 + 2 * (row % 2)][i]);
  }
#endif
}

const int ROUGH_SWEEP = 0, LAST_SWEEP = 1, RESTRICTION = 2;

// Finds the residuals of one colour, and does the task with them. Successive calls must alternate the colours.
void visit_colour(bool is_uniform, int task, int colour) {
  int slot = place.thread + 32;
  edges[colour][0][slot] = colour == 0 ? x[0].yw : x[0].xz;
  edges[colour][1][slot] = colour == 0 ? x[ROWS - 1].xz : x[ROWS - 1].yw;
  vec2 beside[ROWS];
  find_beside(x, beside);
  barrier();
  vec2 above = edges[colour][1][slot - 32];
  vec2 below = edges[colour][0][slot + 32];

  bool by_differences = task != ROUGH_SWEEP;
  for (int row = 0; row < ROWS; ++row) {
    vec4 row_line = is_uniform ? uniform_line(1) : row_lines[place.in_tile.y][row];
    for (int k = 0; k < 2; ++k) {
      int i = (row + colour) % 2 + 2 * k;
      vec4 column_line = is_uniform ? uniform_line(0) : column_lines[i];
      float self = x[row][i];
      float west = i > 0 ? x[row][max(i - 1, 0)] : !is_uniform && place.in_tile.x == 0 ? 0 : beside[row].x;
      float east = i < 3 ? x[row][min(i + 1, 3)] : !is_uniform && place.in_tile.x == 31 ? 0 : beside[row].y;
      float up = row > 0 ? x[max(row - 1, 0)][i] : above[k];
      float down = row < ROWS - 1 ? x[min(row + 1, ROWS - 1)][i] : below[k];
      float diagonal = (shift + column_line.x + column_line.y) + (row_line.x + row_line.y);
      float residual = fma(by_differences ? shift : diagonal, self, b[row][i]);
      residual = less_neighbours(by_differences, residual, column_line.xy, west, self, east);
      residual = less_neighbours(by_differences, residual, row_line.xy, up, self, down);
      if (task == RESTRICTION) {
        averages[row / 2][k] += row_line.w * column_line.w * residual;
        if (owns(row, 0)) squares.x += residual * residual;
      } else {
        x[row][i] = self - residual / (column_line.z + row_line.z);
      }
    }
  }
}

void sweep(bool is_uniform, int task) {
  visit_colour(is_uniform, task, 0);
  visit_colour(is_uniform, task, 1);
}

void smooth_patch(bool is_uniform) {
  for (int n = RESIDUAL; n < sweeps; ++n) sweep(is_uniform, ROUGH_SWEEP);
  if (RESIDUAL != 0) sweep(is_uniform, LAST_SWEEP);
#if RESIDUAL
  // The residual must be that of the values as they are stored.
  for (int row = 0; row < ROWS; ++row) x[row] = as_stored(x[row]);
  for (int n = 0; n < ROWS / 2; ++n) averages[n] = vec2(0);
  sweep(is_uniform, RESTRICTION);
  for (int n = 0; n < ROWS / 2; ++n) store_coarse(2 * n, 0, 4 * averages[n]);
#endif
  for (int row = 0; row < ROWS; ++row) {
    store_row(row, 0, x[row]);
    if (RHS_SQUARES != 0 && owns(row, 0)) squares.y += dot(b[row], b[row]);
  }
}

void main() {
  find_place();
  load_patch();
  // A narrow last cell affects the lines of the two before it. Without warps the device is slow to compile, not to run.
  ivec2 end = place.corner + tile_threads.xy * ivec2(4, ROWS);
  if (WARPS != 0 && all(greaterThanEqual(place.corner, ivec2(1))) && all(lessThanEqual(end, cells.xy - 4))) {
    smooth_patch(true);
  } else {
    for (int i = 0; i < 4; ++i) column_lines[i] = line_or_outside(0, place.cell.x + i);
    if (place.in_tile.x < ROWS) row_lines[place.in_tile.y][place.in_tile.x] = line_or_outside(1, place.cell.y + place.in_tile.x);
    for (int colour = 0; colour < 2 && place.thread < 32; ++colour) {
      edges[colour][0][GROUP_X + 32 + place.thread] = edges[colour][1][place.thread] = vec2(0);
    }
    smooth_patch(false);
  }
  publish_sums(squares);
}
