// The curl of the velocity, with its length in the fourth channel. 3D, from a sampler into a 32-bit image.
//
// plumebench check vorticity.comp --stage vorticity \
//   --bind velocity=velocity,curl=out:out.vorticity_magnitude,halfInverseCell=0.5/cell_size
#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

layout(binding = 0) uniform sampler3D velocity;
layout(binding = 0, rgba32f) writeonly uniform image3D curl;
uniform float halfInverseCell;

vec3 at(ivec3 cell) { return texelFetch(velocity, clamp(cell, ivec3(0), textureSize(velocity, 0) - 1), 0).xyz; }

void main() {
  ivec3 cell = ivec3(gl_GlobalInvocationID);
  vec3 dx = at(cell + ivec3(1, 0, 0)) - at(cell - ivec3(1, 0, 0));
  vec3 dy = at(cell + ivec3(0, 1, 0)) - at(cell - ivec3(0, 1, 0));
  vec3 dz = at(cell + ivec3(0, 0, 1)) - at(cell - ivec3(0, 0, 1));
  vec3 w = halfInverseCell * vec3(dy.z - dz.y, dz.x - dx.z, dx.y - dy.x);
  imageStore(curl, cell, vec4(w, length(w)));
}
