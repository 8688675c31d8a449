// The frame of a plain shader, which supplies `compute`. A thread takes one run, or two cells where halves share a word.
#include "fields.glsl"
#include "sums.glsl"

// `compute` leaves a value here for each output that has this cell, and may add to the two sums' `terms`.
Run result[max(OUTPUTS, 1)];
vec2 terms = vec2(0);
void compute(ivec3 cell);

#if OUTPUTS > 0
bool writes(int slot, ivec3 cell) { return all(lessThan(cell, OUTPUT_SHAPE[slot].xyz)); }
#endif

#ifndef BRICKS  // brick.glsl has its own
void main() {
  for (int plane = 0; plane < PLANES_PER_THREAD; ++plane) {
    ivec3 first_cell = box_begin + ivec3(gl_GlobalInvocationID) * ivec3(CELLS_PER_THREAD, 1, PLANES_PER_THREAD) + ivec3(0, 0, plane);
    if (any(greaterThanEqual(first_cell, box_end))) continue;
    compute(first_cell);
#if OUTPUTS > 0
    Run values[OUTPUTS] = result;
    ivec3 second_cell = first_cell + step_along(0);
#if CELLS_PER_THREAD == 2
    bool has_second = false;
    for (int slot = 0; slot < OUTPUTS; ++slot) has_second = has_second || writes(slot, second_cell);
    if (has_second) compute(second_cell);
#endif
    for (int slot = 0; slot < OUTPUTS; ++slot) {
      if (!writes(slot, first_cell)) continue;
#if OUTPUT_TEXTURES
      store(slot, first_cell, values[slot], values[max(slot - 1, 0)]);
#elif CELLS_PER_THREAD == 4
      store(slot, first_cell, before_end(first_cell, OUTPUT_SHAPE[slot].x, values[slot]));
#else
      store(slot, first_cell, values[slot], writes(slot, second_cell) ? result[slot] : Run(0));
#endif
    }
#endif
  }
  publish_sums(terms);
}
#endif
