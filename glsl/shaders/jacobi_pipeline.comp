// SWEEPS 3D Jacobi sweeps in one trip through memory: two values a cell read and one written, for all of them.
//
// Each sweep is a stage that lags the one before by a plane. A stage keeps its last plane, and the partial update of
// that plane, which lacks only the neighbour in the next.
#include "jacobi_tile.glsl"

shared vec4 shared_rows[SWEEPS][ROWS][GROUP_X];

// What these give at the tile's edge does not matter.
vec2 beside(int stage, int row, vec4 self) {
#if WARPS
  return vec2(subgroupShuffleUp(self.w, 1), subgroupShuffleDown(self.x, 1));
#else
  return vec2(shared_rows[stage][row][max(place.thread - 1, 0)].w, shared_rows[stage][row][min(place.thread + 1, GROUP_X - 1)].x);
#endif
}

Image rows[ROWS];
Fetched next_x[ROWS], next_rhs[ROWS];

void fetch_plane(int plane) {
  int starts[ROWS];
  for (int row = 0; row < ROWS; ++row) starts[row] = index_in(INPUT_SHAPE[RHS], ivec3(0, rows[row].index, image_of(plane, 2).index));
  fetch(starts, next_x, next_rhs);
}

void main() {
  find_place();
  find_columns();
  int thread_above = max(place.thread - tile_threads.x, 0);
  int thread_below = min(place.thread + tile_threads.x, GROUP_X - 1);
  vec4 last[SWEEPS][ROWS], partial[SWEEPS][ROWS], source[SWEEPS][ROWS];
  for (int row = 0; row < ROWS; ++row) {
    rows[row] = image_of(place.cell.y + row, 1);
    for (int stage = 0; stage < SWEEPS; ++stage) last[stage][row] = partial[stage][row] = source[stage][row] = vec4(0);
  }
  fetch_plane(place.planes.x - SWEEPS);

  for (int first = place.planes.x - SWEEPS; first < place.planes.y + SWEEPS; first += 2) {
    for (int k = 0; k < 2; ++k) {
      int plane = first + k;
      vec4 x[ROWS], b[ROWS];
      for (int row = 0; row < ROWS; ++row) {
        vec4 signs = SIGNED_IMAGES != 0 ? column_signs * (rows[row].sign * image_of(plane, 2).sign) : vec4(1);
        x[row] = signs * values_of(next_x[row]);
        b[row] = JACOBI_SOURCE(signs * values_of(next_rhs[row]));
      }
      fetch_plane(plane + 1);
      barrier();
      for (int row = 0; row < ROWS; ++row) {
        for (int stage = 0; stage < SWEEPS; ++stage) {
          vec4 updated = JACOBI_ADD(partial[stage][row], x[row]);
          vec4 earlier_b = source[stage][row];
          partial[stage][row] = last[stage][row];
          shared_rows[stage][row][place.thread] = last[stage][row] = x[row];
          source[stage][row] = b[row];
          x[row] = updated;
          b[row] = earlier_b;
        }
        store_padded(row, plane - SWEEPS, x[row]);
      }
      barrier();
      for (int stage = 0; stage < SWEEPS; ++stage) {
        for (int row = 0; row < ROWS; ++row) {
          vec4 self = last[stage][row];
          vec4 sum = four_neighbours(row == 0 ? shared_rows[stage][1][thread_above] : last[stage][0], self, beside(stage, row, self),
                                     row == 0 ? last[stage][1] : shared_rows[stage][0][thread_below]);
          partial[stage][row] = JACOBI_ADD(source[stage][row], partial[stage][row] + sum);
        }
      }
    }
  }
}
