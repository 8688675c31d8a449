// Vorticity confinement in 2D, in place in a 32-bit image, with its parameters in a uniform block.
//
// plumebench check confinement.comp --stage confinement --epsilon 1e-5 \
//   --bind velocity=velocity,curl=vorticity,dt=dt,strength=confinement
#version 430
layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0, rg32f) uniform image2D velocity;
layout(binding = 1, r32f) readonly uniform image2D curl;
layout(std140, binding = 0) uniform Frame {
  vec2 pointer;  // for other passes
  float dt;
  float strength;
};

float spin(ivec2 cell) { return imageLoad(curl, clamp(cell, ivec2(0), imageSize(curl) - 1)).r; }

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  vec2 g = 0.5 * vec2(abs(spin(cell + ivec2(1, 0))) - abs(spin(cell - ivec2(1, 0))),
                      abs(spin(cell + ivec2(0, 1))) - abs(spin(cell - ivec2(0, 1))));
  vec2 n = g / (length(g) + 1e-5);
  vec2 force = strength * spin(cell) * vec2(n.y, -n.x);
  imageStore(velocity, cell, imageLoad(velocity, cell) + vec4(dt * force, 0.0, 0.0));
}
