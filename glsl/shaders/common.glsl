// What every shader starts with. The host defines the macros; see glsl/kernel.hpp.
#if WARPS
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif
// Arrays stay in registers, and slots become constants, only in unrolled loops.
#pragma optionNV(unroll all)

layout(local_size_x = GROUP_X, local_size_y = GROUP_Y, local_size_z = GROUP_Z) in;
layout(binding = 0, std140) uniform Parameters { PARAMETERS };

#if TABLES > 0
layout(binding = FIRST_TABLE, std430) restrict readonly buffer Tables { vec4 quads[]; } tables[TABLES];
#endif

#if LISTS > 0
layout(binding = FIRST_LIST, std430) restrict readonly buffer Lists { uint words[]; } lists[LISTS];
#endif

// Of a list of 16-bit values.
#define CODE_IN(list, index) int((lists[list].words[(index) >> 1] >> (16 * ((index) & 1))) & 0xffffu)

#define HAS_BIT(mask, bit) ((((mask) >> (bit)) & 1) != 0)

ivec3 step_along(int axis) { return ivec3(axis == 0, axis == 1, axis == 2); }

// The indices along an axis of four cells in a row.
ivec4 lanes_along(int axis, ivec3 first) { return first[axis] + (axis == 0 ? ivec4(0, 1, 2, 3) : ivec4(0)); }

bool inside(ivec3 cell, ivec3 extent) { return all(lessThan(uvec3(cell), uvec3(extent))); }

// A shape is a field's extent and its row pitch.
int index_in(ivec4 shape, ivec3 cell) { return (cell.z * shape.y + cell.y) * shape.w + cell.x; }
ivec3 cell_at(ivec4 shape, int index) {
  uint row = uint(index) / uint(shape.w);
  return ivec3(uint(index) % uint(shape.w), row % uint(shape.y), row / uint(shape.y));
}

vec4 unpacked_halves(uvec2 words) { return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)); }
uvec2 packed_halves(vec4 values) { return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw)); }

// `zero` and `minus_one` are uniforms, which hide from a compiler what it would rearrange. `precise` will not do:
// NVIDIA's ignores it around conversions, and fails to compile it where it leads back to an array of buffers.

vec4 opaque(vec4 values) { return uintBitsToFloat(floatBitsToUint(values) | uint(zero)); }

// To nearest even, by adding a number whose last bit is the half's. NVIDIA's compiler gets packing and unpacking again
// wrong in smooth_patch.comp.
vec4 rounded_to_half(vec4 values) {
  const uint EXPONENT = 0x7f800000u, LEAST_NORMAL = 0x38800000u, LARGEST_POWER = 0x47000000u, TIMES_12288 = 0x06c00000u;
  vec4 large = uintBitsToFloat(clamp(floatBitsToUint(values) & EXPONENT, LEAST_NORMAL, LARGEST_POWER) + TIMES_12288);
  vec4 rounded = opaque(opaque(values + large) - large);
  return mix(rounded, rounded * uintBitsToFloat(EXPONENT), greaterThan(abs(rounded), vec4(65504)));
}

// Exact for close values, since it is not merged into a sum around it.
float difference(float a, float b) { return fma(b, minus_one, a); }
vec4 difference(vec4 a, vec4 b) { return fma(b, vec4(minus_one), a); }
