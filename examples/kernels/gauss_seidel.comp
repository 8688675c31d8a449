// One colour of a red-black sweep with over-relaxation, in place. 2D; imageLoad gives zero beyond the edges.
//
// plumebench check gauss_seidel.comp --stage gauss-seidel --edges zero \
//   --bind pressure=pressure,divergence=divergence,parity=colour,omega=omega
#version 430
layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0, r32f) uniform image2D pressure;
layout(binding = 1, r32f) readonly uniform image2D divergence;
uniform int parity;
uniform float omega;

float at(ivec2 cell) { return imageLoad(pressure, cell).r; }

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (((cell.x + cell.y) & 1) != parity) return;
  float sum = at(cell - ivec2(1, 0)) + at(cell + ivec2(1, 0)) + at(cell - ivec2(0, 1)) + at(cell + ivec2(0, 1));
  float relaxed = 0.25 * (sum - imageLoad(divergence, cell).r);
  imageStore(pressure, cell, vec4(mix(at(cell), relaxed, omega)));
}
