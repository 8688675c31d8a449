// Reading and writing single values by slot, whatever the storage. Masks have a bit for each slot.
#include "runs.glsl"

#if FLAT_TEXTURES
#define Sampler sampler2D
#define Image image2D
#define TEXEL(position) (position).xy
#else
#define Sampler sampler3D
#define Image image3D
#define TEXEL(position) (position)
#endif

float value_in_word(uint word, bool halves, int index) {
  return halves ? unpackHalf2x16(word >> (16 * (index & 1))).x : uintBitsToFloat(word);
}

#if INPUT_TEXTURES
layout(binding = 0) uniform Sampler inputs[INPUTS];

// Two fields in one texture use one unit, so that the compiler can fetch their texel once.
int input_unit(int slot) { return slot - int(HAS_BIT(INPUT_SHARES, slot)); }
float input_channel(int slot, vec4 texel) { return HAS_BIT(INPUT_GREEN, slot) ? texel.g : texel.r; }

// Mesa 22 fetches from the wrong texture if the index is the counter of a loop that it has not unrolled.
float load(int slot, ivec3 cell) {
  vec4 texel = vec4(0);
  for (int unit = 0; unit < INPUTS; ++unit) {
    if (unit == input_unit(slot)) texel = texelFetch(inputs[unit], TEXEL(cell), 0);
  }
  return input_channel(slot, texel);
}

// By its `index_in` the field.
float value_at(int slot, int index) { return load(slot, cell_at(INPUT_SHAPE[slot], index)); }
#elif CELLS_PER_THREAD == 4
layout(binding = 0, std430) restrict readonly buffer Inputs { vec4 quads[]; } inputs[INPUTS];

#if INPUT_HALVES
layout(binding = 0, std430) restrict readonly buffer HalfInputs { uvec2 quads[]; } half_inputs[INPUTS];
#endif

// Of the run that holds the cell.
vec4 load(int slot, ivec3 cell) {
  int quad = index_in(INPUT_SHAPE[slot], cell) >> 2;
#if INPUT_HALVES
  if (HAS_BIT(INPUT_HALVES, slot)) return unpacked_halves(half_inputs[slot].quads[quad]);
#endif
  return inputs[slot].quads[quad];
}
#elif INPUTS > 0
layout(binding = 0, std430) restrict readonly buffer Inputs { uint words[]; } inputs[INPUTS];

float value_at(int slot, int index) {
  bool halves = HAS_BIT(INPUT_HALVES, slot);
  return value_in_word(inputs[slot].words[halves ? index >> 1 : index], halves, index);
}

float load(int slot, ivec3 cell) { return value_at(slot, index_in(INPUT_SHAPE[slot], cell)); }
#endif

#if OUTPUT_TEXTURES
layout(binding = FIRST_OUTPUT) uniform Sampler output_texels[OUTPUTS];
layout(binding = 0) restrict writeonly uniform Image outputs[OUTPUTS];

// What an output holds before the pass. A thread may ask only about the cell that it writes.
float previous(int slot, ivec3 cell) {
  vec4 texel = texelFetch(output_texels[slot - int(HAS_BIT(OUTPUT_SHARES, slot))], TEXEL(cell), 0);
  return HAS_BIT(OUTPUT_GREEN, slot) ? texel.g : texel.r;
}

// `earlier` is the value for the slot before, which goes into the same store if it shares the texture.
void store(int slot, ivec3 cell, float value, float earlier) {
  if (HAS_BIT(OUTPUT_SHARES, slot + 1)) return;
  vec2 texel = vec2(value, 0);
  if (HAS_BIT(OUTPUT_SHARES, slot)) {
    texel = vec2(earlier, value);
  } else if (HAS_BIT(OUTPUT_PACKED, slot)) {
    texel = texelFetch(output_texels[slot], TEXEL(cell), 0).rg;
    texel = HAS_BIT(OUTPUT_GREEN, slot) ? vec2(texel.r, value) : vec2(value, texel.g);
  }
  // imageStore truncates, so it is given values that are halves already.
  if (HAS_BIT(OUTPUT_HALVES, slot) && NATIVE_ROUNDING == 0) texel = rounded_to_half(texel.rgrg).rg;
  imageStore(outputs[slot], TEXEL(cell), vec4(texel, 0, 0));
}
#elif OUTPUTS > 0 && CELLS_PER_THREAD == 4
layout(binding = FIRST_OUTPUT, std430) restrict buffer Outputs { vec4 quads[]; } outputs[OUTPUTS];
#if OUTPUT_HALVES
layout(binding = FIRST_OUTPUT, std430) restrict buffer HalfOutputs { uvec2 quads[]; } half_outputs[OUTPUTS];
#endif

vec4 previous(int slot, ivec3 cell) {
  int quad = index_in(OUTPUT_SHAPE[slot], cell) >> 2;
#if OUTPUT_HALVES
  if (HAS_BIT(OUTPUT_HALVES, slot)) return unpacked_halves(half_outputs[slot].quads[quad]);
#endif
  return outputs[slot].quads[quad];
}

void store(int slot, ivec3 cell, vec4 values) {
  int quad = index_in(OUTPUT_SHAPE[slot], cell) >> 2;
#if OUTPUT_HALVES
  if (HAS_BIT(OUTPUT_HALVES, slot)) half_outputs[slot].quads[quad] = packed_halves(values);
#endif
  if (!HAS_BIT(OUTPUT_HALVES, slot)) outputs[slot].quads[quad] = values;
}
#elif OUTPUTS > 0
layout(binding = FIRST_OUTPUT, std430) restrict buffer Outputs { uint words[]; } outputs[OUTPUTS];

float previous(int slot, ivec3 cell) {
  int index = index_in(OUTPUT_SHAPE[slot], cell);
  bool halves = HAS_BIT(OUTPUT_HALVES, slot);
  return value_in_word(outputs[slot].words[halves ? index >> 1 : index], halves, index);
}

// `next` is the value of the next cell in x, if threads take two.
void store(int slot, ivec3 cell, float value, float next) {
  int index = index_in(OUTPUT_SHAPE[slot], cell);
  if (HAS_BIT(OUTPUT_HALVES, slot)) {
    outputs[slot].words[index >> 1] = packHalf2x16(vec2(value, next));
  } else {
    outputs[slot].words[index] = floatBitsToUint(value);
    if (CELLS_PER_THREAD == 2) outputs[slot].words[index + 1] = floatBitsToUint(next);
  }
}
#endif
