// The frame of advect.comp where it gathers 15 cubes of velocity a cell. A group keeps the velocity around its brick of
// cells in shared memory, continued beyond the sides, where a cube's corners are at constant distances and need no
// clamping. A brick whose flow is too fast to stay within the halo samples memory instead.
//
// NVIDIA's driver gives a processor only one such group at a time. So a group marches along z through several bricks,
// and fetches the planes that the next one lacks while it works.

// A row holds the three components side by side. Its length is a multiple of the banks, so that lanes which sample
// different rows do not collide.
const ivec3 BRICK = ivec3(GROUP_X, GROUP_Y, GROUP_Z);
const ivec3 KEPT = BRICK + 2 * HALO;
const ivec3 STRIDES = ivec3(1, BRICK_ROW, BRICK_ROW * KEPT.y);
shared float brick[STRIDES.z * KEPT.z];
const int TOO_FAST = BRICK_ROW - 1;  // in the padding: the latest step whose brick was too fast

// Constant wherever `compute` is called, so it is compiled once for each value.
bool in_brick;
int own_index;

float brick_value(int index, int component, ivec3 steps) {
  return brick[index + (component * KEPT.x + steps.x + steps.y * STRIDES.y + steps.z * STRIDES.z)];
}

float[8] brick_corners(int component, vec3 offset) {
  // Floats from here on are spaced by 1, so their low bits are the index. That spares conversions.
  const int INTEGERS = 0x4b000000;
  vec3 below = floor(offset);
  float index = intBitsToFloat(INTEGERS + own_index) + below.x;
  int first = floatBitsToInt(fma(below.z, STRIDES.z, fma(below.y, STRIDES.y, index))) - INTEGERS;
  float corners[8];
  for (int n = 0; n < 8; ++n) corners[n] = brick_value(first, component, ivec3(n, n >> 1, n >> 2) & 1);
  return corners;
}

// A thread copies two neighbouring cells of each component, from the planes that a step adds: as many as it keeps.
const ivec3 PAIRS = KEPT / ivec3(2, 1, 2);
const int ROUNDS = (PAIRS.x * PAIRS.y * PAIRS.z - 1) / (BRICK.x * BRICK.y * BRICK.z) + 1;

ivec3 place_of_pair(int round) {
  uint number = round * BRICK.x * BRICK.y * BRICK.z + gl_LocalInvocationIndex;
  return ivec3(2 * (number % PAIRS.x), number / PAIRS.x % PAIRS.y, number / (PAIRS.x * PAIRS.y));
}

// Of input `component`, for a cell of the planes that the brick at `corner` adds.
int index_of_image(int component, ivec3 corner, ivec3 place) {
  ivec3 extent = INPUT_SHAPE[component].xyz;
  ivec3 image = wrap_or_clamp(corner + place + ivec3(-HALO, -HALO, HALO), extent);
  return index_in(INPUT_SHAPE[component], PERIODIC != 0 ? min(image, extent - 1) : image);
}

// Nothing is done to these before they are needed, since that would wait for them.
uint fetched[ROUNDS][3][2];


void fetch(ivec3 corner) {
  for (int round = 0; round < ROUNDS; ++round) {
    for (int n = 0; n < 6; ++n) {
      int index = index_of_image(n / 2, corner, place_of_pair(round) + ivec3(n % 2, 0, 0));
      fetched[round][n / 2][n % 2] = inputs[n / 2].words[INPUT_HALVES != 0 ? index >> 1 : index];
    }
  }
}

// Moves the brick on to `corner`, and gives whether any of the thread's new values is too fast.
bool take_fetched(ivec3 corner) {
  uint fastest = 0;  // as bits, since a compiler may turn a comparison of floats round, and so take a NaN for slow
  for (int round = 0; round < ROUNDS; ++round) {
    ivec3 place = place_of_pair(round);
    if (place.z >= PAIRS.z) continue;
    for (int n = 0; n < 6; ++n) {
      float value = value_in_word(fetched[round][n / 2][n % 2], INPUT_HALVES != 0, index_of_image(n / 2, corner, place + ivec3(n % 2, 0, 0)));
      fastest = max(fastest, floatBitsToUint(abs(value)));
      int older = place.x + place.y * STRIDES.y + place.z * STRIDES.z + (n / 2 * KEPT.x + n % 2);
      brick[older] = brick[older + PAIRS.z * STRIDES.z];
      brick[older + PAIRS.z * STRIDES.z] = value;
    }
  }
  return fastest >= floatBitsToUint(speed_limit);
}

// Of two threads whose halves share a word, the first stores both.
void store_results(ivec3 cell) {
  for (int slot = 0; slot < OUTPUTS; ++slot) {
#if OUTPUT_HALVES
    float next = subgroupShuffleDown(writes(slot, cell) ? result[slot] : 0, 1);
    if (writes(slot, cell) && (cell.x & 1) == 0) store(slot, cell, result[slot], next);
#else
    if (writes(slot, cell)) store(slot, cell, result[slot], 0);
#endif
  }
}

void carry_cell(bool from_brick, ivec3 cell) {
  in_brick = from_brick;
  compute(cell);
  store_results(cell);
}

void main() {
  const ivec3 ON = ivec3(0, 0, BRICK.z);
  ivec3 place = ivec3(gl_LocalInvocationID);
  ivec3 corner = ivec3(gl_WorkGroupID) * ivec3(BRICK.xy, BRICK.z * steps);
  own_index = (place.x + HALO) + (place.y + HALO) * STRIDES.y + (place.z + HALO) * STRIDES.z;
  if (gl_LocalInvocationIndex == 0) brick[TOO_FAST] = -1;
  fetch(corner - ON);
  bool was_fast = take_fetched(corner - ON);
  fetch(corner);
  for (int step = 0; step < steps && corner.z <= cells.z; ++step, corner += ON) {
    barrier();
    bool fast = take_fetched(corner);
    if (fast || was_fast) brick[TOO_FAST] = step;
    was_fast = fast;
    fetch(corner + ON);
    barrier();
    if (brick[TOO_FAST] != step && inside(corner, cells)) {
      carry_cell(true, corner + place);
    } else {
      carry_cell(false, corner + place);
    }
  }
}
