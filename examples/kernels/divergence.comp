// Divergence in a closed box, where a wall mirrors the velocity through it. 2D, through a sampler, into 16 bits.
//
// plumebench check divergence.comp --stage divergence --edges free-slip --bind velocity=velocity,divergence=out
#version 430
layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0) uniform sampler2D velocity;
layout(binding = 0, r16f) writeonly uniform image2D divergence;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  ivec2 last = imageSize(divergence) - 1;
  vec2 uv = (vec2(cell) + 0.5) / vec2(last + 1);
  vec2 centre = texture(velocity, uv).xy;
  float left = cell.x == 0 ? -centre.x : textureOffset(velocity, uv, ivec2(-1, 0)).x;
  float right = cell.x == last.x ? -centre.x : textureOffset(velocity, uv, ivec2(1, 0)).x;
  float below = cell.y == 0 ? -centre.y : textureOffset(velocity, uv, ivec2(0, -1)).y;
  float above = cell.y == last.y ? -centre.y : textureOffset(velocity, uv, ivec2(0, 1)).y;
  imageStore(divergence, cell, vec4(0.5 * (right - left + above - below)));
}
