// Carries density and temperature, packed in one RG texture, along the velocity. The texture unit interpolates.
//
// plumebench check advect.comp --stage advect --bind velocity=velocity,smoke=density:temperature,smokeOut=out \
//   --bind 'dt=dt,texelSize=1/size,dissipation=exp(-decay*dt):exp(-cooling*dt)'
#version 430
layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0) uniform sampler2D velocity;  // in cells per unit of time
layout(binding = 1) uniform sampler2D smoke;
layout(binding = 0, rg16f) writeonly uniform image2D smokeOut;
uniform float dt;
uniform vec2 texelSize;
uniform vec2 dissipation;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  vec2 uv = (vec2(cell) + 0.5) * texelSize;
  vec2 origin = uv - dt * texture(velocity, uv).xy * texelSize;
  imageStore(smokeOut, cell, vec4(dissipation * texture(smoke, origin).rg, 0.0, 0.0));
}
