// The frame of advect.comp where it gathers 15 cubes of velocity a cell. A group keeps the velocity around its brick of
// cells in shared memory, continued beyond the sides, where a cube's corners are at constant distances and need no
// clamping. A brick whose flow is too fast to stay within the halo samples memory instead.
//
// NVIDIA's driver gives a processor only one such group at a time, so it has a thread for every cell.

// A row holds the three components side by side. Its length is a multiple of the banks, so that lanes which sample
// different rows do not collide.
const ivec3 BRICK = ivec3(GROUP_X, GROUP_Y, GROUP_Z);
const ivec3 KEPT = BRICK + 2 * HALO;
const ivec3 STRIDES = ivec3(1, BRICK_ROW, BRICK_ROW * KEPT.y);
shared float brick[STRIDES.z * KEPT.z];
const int TOO_FAST = BRICK_ROW - 1;  // a flag in the padding

// Constant wherever `compute` is called, so it is compiled once for each value.
bool in_brick;
int own_index;

int index_of(ivec3 place) { return place.x + place.y * STRIDES.y + place.z * STRIDES.z; }

float brick_value(int index, int component, ivec3 steps) {
  return brick[index + (component * KEPT.x + index_of(steps))];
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

// A thread copies the same place of every plane.
void fill_brick(ivec3 corner) {
  for (int round = 0; round < KEPT.x * KEPT.y; round += GROUP_X * GROUP_Y * GROUP_Z) {
    uint number = round + gl_LocalInvocationIndex;
    if (number >= KEPT.x * KEPT.y) continue;
    ivec2 place = ivec2(number % KEPT.x, number / KEPT.x);
    float values[3][KEPT.z];
    for (int component = 0; component < 3; ++component) {
      ivec3 extent = INPUT_SHAPE[component].xyz;
      for (int z = 0; z < KEPT.z; ++z) {
        ivec3 image = wrap_or_clamp(corner - HALO + ivec3(place, z), extent);
        values[component][z] = load(component, PERIODIC != 0 ? min(image, extent - 1) : image);
      }
    }
    bool slow = true;
    for (int component = 0; component < 3; ++component) {
      for (int z = 0; z < KEPT.z; ++z) {
        // By their bits, since a compiler may turn a comparison of floats round, and so take a NaN for slow.
        slow = slow && floatBitsToUint(abs(values[component][z])) < floatBitsToUint(speed_limit);
        brick[place.x + place.y * STRIDES.y + (component * KEPT.x + z * STRIDES.z)] = values[component][z];
      }
    }
    if (!slow) brick[TOO_FAST] = 1;
  }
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

void carry_cell(bool from_brick) {
  ivec3 cell = ivec3(gl_GlobalInvocationID);
  own_index = index_of(ivec3(gl_LocalInvocationID) + HALO);
  in_brick = from_brick;
  compute(cell);
  store_results(cell);
}

void main() {
  ivec3 corner = ivec3(gl_WorkGroupID) * BRICK;
  bool has_cells = inside(corner, cells);
  if (gl_LocalInvocationIndex == 0) brick[TOO_FAST] = has_cells ? 0 : 1;
  barrier();
  if (has_cells) fill_brick(corner);
  barrier();
  if (brick[TOO_FAST] == 0) {
    carry_cell(true);
  } else {
    carry_cell(false);
  }
}
