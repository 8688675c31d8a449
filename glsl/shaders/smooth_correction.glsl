// The part of smooth.comp that interpolates the coarse correction. Fine planes 2c - 1 and 2c both lie between coarse
// planes c - 1 and c, so each coarse plane is read and interpolated to the thread's cells once.

const int COARSE_ROWS = DIM == 3 ? 3 : 1;

ivec4 coarse_columns;  // the thread's two parents, and one beyond each
int coarse_row_starts[COARSE_ROWS];
vec2 column_weights[4], row_weights[ROWS];
vec4 next_coarse[COARSE_ROWS];
vec4 coarse_below[ROWS], coarse_above[ROWS];

// Outside the grid any index will do: the weight is zero.
int coarse_index(int index, int axis) {
  int count = INPUT_SHAPE[CORRECTION][axis];
  return clamp(wrap_or_clamp(index, count, axis), 0, count - 1);
}

void fetch_coarse(int coarse_plane) {
  int start = coarse_index(coarse_plane, MARCH) * plane_values(INPUT_SHAPE[CORRECTION]);
  for (int row = 0; row < COARSE_ROWS; ++row) {
    for (int i = 0; i < 4; ++i) next_coarse[row][i] = correction[start + coarse_row_starts[row] + coarse_columns[i]];
  }
}

void take_coarse_plane() {
  for (int row = 0; row < ROWS; ++row) {
    vec4 coarse = next_coarse[0];
#if DIM == 3
    for (int i = 0; i < 4; ++i) coarse[i] = interpolated(row_weights[row], next_coarse[1][i], next_coarse[2 * row][i]);
#endif
    coarse_below[row] = coarse_above[row];
    for (int i = 0; i < 4; ++i) {
      coarse_above[row][i] = interpolated(column_weights[i], coarse[1 + i / 2], coarse[i / 2 + 2 * (i % 2)]);
    }
  }
}

void add_correction(int plane, int parity) {
  if (parity == 1) take_coarse_plane();
  vec2 weights = plane_weights[table_row(plane)];
  for (int row = 0; row < ROWS; ++row) {
    vec4 parent = parity == 1 ? coarse_below[row] : coarse_above[row];
    vec4 uncle = parity == 1 ? coarse_above[row] : coarse_below[row];
    for (int i = 0; i < 4; ++i) x[0][row][i] += interpolated(weights, parent[i], uncle[i]);
  }
  if (parity == 0) fetch_coarse((plane >> 1) + 1);
}

void set_up_correction() {
  for (int i = 0; i < 4; ++i) {
    coarse_columns[i] = coarse_index((place.cell.x >> 1) - 1 + i, 0);
    column_weights[i] = weights_or_outside(0, place.cell.x + i);
  }
  for (int row = 0; row < COARSE_ROWS; ++row) {
    coarse_row_starts[row] = coarse_index((place.cell.y >> 1) - 1 + row, 1) * row_values(INPUT_SHAPE[CORRECTION]);
  }
  for (int row = 0; row < ROWS; ++row) {
    row_weights[row] = DIM == 3 ? weights_or_outside(1, place.cell.y + row) : vec2(0);
    coarse_above[row] = vec4(0);
  }
  int first = (place.first_plane - LEAD) >> 1;
  fetch_coarse(first);
  take_coarse_plane();
  fetch_coarse(first + 1);
}
