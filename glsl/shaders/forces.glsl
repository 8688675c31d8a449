// The formulas of buoyancy and confinement, which the separate and the fused shaders share.
#include "common.glsl"

#define BUOYANCY(density, temperature) (lift * (temperature) - weight * (density))

// N x curl, where N points up the slope of the curl's magnitude.
vec3 confinement(vec3 slope, float softened_magnitude, vec3 curl) {
  // Under this the slope's square underflows, and so would the force.
  const float NEGLIGIBLE = 1e-18;
  float divisor = length(slope) + softened_magnitude;
  return cross(slope * (divisor < NEGLIGIBLE ? 0 : 1 / divisor), curl);
}
