// Hot smoke rises and dense smoke sinks. 3D, with 16-bit images.
//
// plumebench check buoyancy.comp --stage buoyancy \
//   --bind vel=velocity,smoke=density,temp=temperature,result=out,step=dt,t0=ambient,a=density_weight,b=thermal_lift
#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

layout(binding = 0, rgba16f) readonly uniform image3D vel;
layout(binding = 1, r16f) readonly uniform image3D smoke;
layout(binding = 2, r16f) readonly uniform image3D temp;
layout(binding = 3, rgba16f) writeonly uniform image3D result;
uniform float step;
uniform float t0;
uniform float a;
uniform float b;

void main() {
  ivec3 cell = ivec3(gl_GlobalInvocationID);
  if (any(greaterThanEqual(cell, imageSize(result)))) return;
  vec4 v = imageLoad(vel, cell);
  v.y += step * (b * (imageLoad(temp, cell).r - t0) - a * imageLoad(smoke, cell).r);
  imageStore(result, cell, v);
}
