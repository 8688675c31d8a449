// The cells beside a thread's rows, in a 2D patch. What they hold at the patch's edge is arbitrary.
#include "tile.glsl"

#if !WARPS
shared vec2 row_ends[ROWS][GROUP_X];
#endif

// Must be called by the whole group, and be followed by a barrier before the next call.
void find_beside(vec4 x[ROWS], out vec2 beside[ROWS]) {
#if WARPS
  for (int row = 0; row < ROWS; ++row) beside[row] = vec2(subgroupShuffleUp(x[row].w, 1), subgroupShuffleDown(x[row].x, 1));
#else
  for (int row = 0; row < ROWS; ++row) row_ends[row][place.thread] = x[row].wx;
  barrier();
  for (int row = 0; row < ROWS; ++row) {
    beside[row] = vec2(row_ends[row][max(place.thread - 1, 0)].x, row_ends[row][min(place.thread + 1, GROUP_X - 1)].y);
  }
#endif
}
