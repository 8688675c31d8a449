// One Jacobi sweep of the pressure equation. 3D, in buffers.
//
// plumebench check jacobi.comp --stage jacobi --bind 'p=pressure,b=divergence,next=out,size=size,alpha=-cell_size^2'
#version 430
layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

layout(std430, binding = 0) readonly buffer Pressure { float p[]; };
layout(std430, binding = 1) readonly buffer Divergence { float b[]; };
layout(std430, binding = 2) writeonly buffer Next { float next[]; };
uniform ivec3 size;
uniform float alpha;

int index(ivec3 cell) { return cell.x + size.x * (cell.y + size.y * cell.z); }
float at(ivec3 cell) { return p[index(clamp(cell, ivec3(0), size - 1))]; }

void main() {
  ivec3 cell = ivec3(gl_GlobalInvocationID);
  if (any(greaterThanEqual(cell, size))) return;
  float sum = at(cell - ivec3(1, 0, 0)) + at(cell + ivec3(1, 0, 0)) + at(cell - ivec3(0, 1, 0)) +
              at(cell + ivec3(0, 1, 0)) + at(cell - ivec3(0, 0, 1)) + at(cell + ivec3(0, 0, 1));
  next[index(cell)] = (sum + alpha * b[index(cell)]) / 6.0;
}
