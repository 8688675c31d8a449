// NetworkSmooth in 3D: the way up with FROM, and otherwise the way down.
//
// Inactive cells hold zero, so a cell's neighbours are simply added up, and only its divisor differs. From zero the
// first half-sweep needs no neighbours, and is done as a plane arrives. That leaves both halves of the cycle with the
// same four stages, of which the last relaxes on the way up and takes the residual on the way down. When plane z arrives
// stage s works on plane z - s, and all of them on the same cells of the tile, the active ones.
#include "relax_tile.glsl"
#include "node_code.glsl"
#include "sums.glsl"

const int STAGES = 4;

layout(binding = CODES_BINDING, std430) restrict readonly buffer Codes { uvec2 code_quads[]; };
#ifdef CORRECTION
layout(binding = CORRECTION, std430) restrict readonly buffer Correction { vec2 correction_pairs[]; };
#endif
#ifdef COARSE_RHS
layout(binding = FIRST_OUTPUT + COARSE_RHS, std430) restrict writeonly buffer CoarseRhs { vec2 coarse_pairs[]; };
#endif

// By stage and row: each thread's active cells, with a border of zeros around the tile.
shared vec2 exchange[STAGES * ROWS * SLOTS];
int slot;
int slot_of(int age, int row) { return (age * ROWS + row) * SLOTS + slot; }

// Indexed by how many planes ago they arrived. `gain` is the weight over the divisor, or zero if inactive.
vec4 x[STAGES + 2][ROWS];
vec4 b[STAGES + 1][ROWS];
vec4 gain[STAGES + 1][ROWS];
vec2 restricted = vec2(0);
float sum = 0;  // the product on the way up, and otherwise the right-hand side's squares

// The plane that is on its way from memory. Nothing is done to it before it is needed, since that would wait for it.
bool next_present[ROWS];
uvec2 next_codes[ROWS];
vec4 next_b[ROWS];
vec4 next_x[ROWS];
vec2 next_correction = vec2(0);

void fetch(int plane) {
  for (int row = 0; row < ROWS; ++row) {
    ivec3 cell = ivec3(place.cell + ivec2(0, row), plane);
    ivec3 image = wrap_or_clamp(cell, cells);
    cell = mix(cell, image, bvec3(periodic(0), periodic(1), periodic(2)));
    bool present = inside(cell, cells) && place.in_tile.y < tile_threads.y;
    if (!present) cell = ivec3(0);
    int quad = index_in(INPUT_SHAPE[RHS], cell) >> 2;
    next_present[row] = present;
    next_codes[row] = code_quads[quad];
    next_b[row] = rhs_quads[quad];
#ifdef FROM
    next_x[row] = from_quads[quad];
#endif
#ifdef CORRECTION
    if (row == 0) next_correction = correction_pairs[index_in(INPUT_SHAPE[CORRECTION], cell >> 1) >> 1];
#endif
  }
}

vec2 active_of(vec4 cells_of_row, int row, int parity) { return (row + parity) % 2 == 0 ? cells_of_row.xz : cells_of_row.yw; }

void arrive(int parity) {
  for (int row = 0; row < ROWS; ++row) {
    for (int age = STAGES + 1; age > 0; --age) x[age][row] = x[age - 1][row];
    for (int age = STAGES; age > 0; --age) {
      b[age][row] = b[age - 1][row];
      gain[age][row] = gain[age - 1][row];
    }
    ivec4 codes = four_codes(next_codes[row]);
    bvec4 counts = notEqual(codes & (next_present[row] ? ACTIVE : 0), ivec4(0));
    gain[0][row] = mix(vec4(0), weight / (vec4(CODED_DIVISOR(codes)) + shift), counts);
    b[0][row] = mix(vec4(0), rhs_scale * next_b[row], counts);
#ifdef FROM
    x[0][row] = mix(vec4(0), next_x[row] + next_correction.xxyy, counts);
#else
    vec2 first = -active_of(gain[0][row] * b[0][row], row, parity);
    x[0][row] = (row + parity) % 2 == 0 ? vec4(first.x, 0, first.y, 0) : vec4(0, first.x, 0, first.y);
#endif
  }
}

// Gives the sums of the active cells' residuals after it, for the two coarse cells.
vec2 run_stage(int stage, int parity, bool relaxes) {
  vec2 residuals = vec2(0);
  for (int row = 0; row < ROWS; ++row) {
    bool even = (row + parity) % 2 == 0;
    vec4 own = x[stage][row];
    int beside = slot_of(stage - 1, row);
    vec2 along_x = even ? vec2(exchange[beside - 1].y, own.y) + own.yw : own.xz + vec2(own.z, exchange[beside + 1].x);
    vec2 across = exchange[slot_of(stage - 1, 1 - row) + (2 * row - 1) * (tile_threads.x + 1)];
    vec2 excess = along_x + across + active_of(x[stage][1 - row] + x[stage + 1][row] - b[stage][row] + x[stage - 1][row], row, parity);
    vec2 gains = active_of(gain[stage][row], row, parity);
    vec2 values = active_of(own, row, parity);
    if (relaxes) values = gains * excess + (1 - weight) * values;
    x[stage][row] = even ? vec4(values.x, own.y, values.y, own.w) : vec4(own.x, values.x, own.z, values.y);
    residuals += mix(vec2(0), weight / gains * values - excess, notEqual(gains, vec2(0)));
  }
  return residuals;
}

void take_plane(int plane, int parity) {
  arrive(parity);
  fetch(plane + 1);
  int done = plane - STAGES;
  run_stage(1, parity, true);
  run_stage(2, parity, true);
  vec2 next_plane = run_stage(3, parity, true);
#ifdef FROM
  run_stage(4, parity, true);
#else
  restricted += run_stage(4, parity, false);
#endif
#ifdef COARSE_RHS
  if (parity == 1 && owns(0, done - 1)) {
    coarse_pairs[index_in(OUTPUT_SHAPE[COARSE_RHS], ivec3(place.cell, done) >> 1) >> 1] = restriction_weight * restricted;
  }
  restricted = parity == 1 ? next_plane : restricted + next_plane;
#endif
  barrier();
  for (int row = 0; row < ROWS; ++row) {
    store_row(row, done, x[STAGES][row]);
    #ifdef FROM
    if (owns(row, done)) sum += dot(x[STAGES][row], b[STAGES][row]);
#else
    if (owns(row, done)) sum += dot(b[STAGES][row], b[STAGES][row]);
#endif
    for (int age = 0; age < STAGES; ++age) exchange[slot_of(age, row)] = active_of(x[age][row], row, parity);
  }
  barrier();
}

void main() {
  find_place();
  slot = (place.in_tile.y + 1) * (tile_threads.x + 1) + place.in_tile.x;
  for (int i = place.thread; i < STAGES * ROWS * SLOTS; i += GROUP_X) exchange[i] = vec2(0);
  for (int row = 0; row < ROWS; ++row) {
    for (int age = 0; age <= STAGES; ++age) x[age][row] = b[age][row] = gain[age][row] = vec4(0);
  }
  barrier();
  fetch(place.planes.x - STAGES);
  for (int plane = place.planes.x - STAGES; plane < place.planes.y + STAGES; plane += 2) {
    take_plane(plane, 0);
    take_plane(plane + 1, 1);
  }
  publish_sums(vec2(sum, 0));
}
