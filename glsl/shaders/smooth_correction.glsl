// The part of smooth_pipeline.comp that interpolates the coarse correction. Fine planes 2c - 1 and 2c both lie between
// coarse planes c - 1 and c, so each coarse plane is read and interpolated to the thread's cells once.

vec2 column_weights[4], row_weights[ROWS];
vec4 next_coarse[3];
vec4 coarse_below[ROWS], coarse_above[ROWS];

void fetch_coarse(int coarse_plane) {
  for (int n = 0; n < 3; ++n) next_coarse[n] = coarse_row(n, coarse_index(coarse_plane, 2));
}

void take_coarse_plane() {
  for (int row = 0; row < ROWS; ++row) {
    vec4 coarse;
    for (int i = 0; i < 4; ++i) coarse[i] = interpolated(row_weights[row], next_coarse[1][i], next_coarse[2 * row][i]);
    coarse_below[row] = coarse_above[row];
    coarse_above[row] = along_row(column_weights, coarse);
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
  for (int i = 0; i < 4; ++i) column_weights[i] = weights_or_outside(0, place.cell.x + i);
  for (int row = 0; row < ROWS; ++row) {
    row_weights[row] = weights_or_outside(1, place.cell.y + row);
    coarse_above[row] = vec4(0);
  }
  int first = (place.planes.x - LEAD) >> 1;
  fetch_coarse(first);
  take_coarse_plane();
  fetch_coarse(first + 1);
}
