// Subtracts the pressure gradient on a staggered grid, in place. Each component has a buffer, with one more face than
// there are cells along its axis, and the faces in the walls stay as they are.
//
// plumebench check gradient.comp --stage gradient --layout staggered --edges free-slip \
//   --bind u=u,v=v,p=pressure,width=nx,height=ny,h=cell_size
#version 430
layout(local_size_x = 16, local_size_y = 16) in;

layout(std430, binding = 0) buffer U { float u[]; };
layout(std430, binding = 1) buffer V { float v[]; };
layout(std430, binding = 2) readonly buffer P { float p[]; };
uniform uint width;
uniform uint height;
uniform float h;

void main() {
  uint x = gl_GlobalInvocationID.x;
  uint y = gl_GlobalInvocationID.y;
  if (x >= width || y >= height) return;
  uint cell = y * width + x;
  if (x > 0) u[y * (width + 1) + x] -= (p[cell] - p[cell - 1]) / h;
  if (y > 0) v[cell] -= (p[cell] - p[cell - width]) / h;
}
