// Vorticity: the curl at cell centres, and its magnitude.
#include "velocity.glsl"

float next_velocity(int component, ivec3 cell, int axis, int direction) {
  float value = centre_velocity(component, next_cell(cell, cells, axis, direction));
  return or_ghost(value, value, velocity_ghosts[3 * component + axis], cell, cells[axis], axis, direction);
}

float derivative(int component, int axis, ivec3 cell) {
  return 0.5 * (next_velocity(component, cell, axis, 1) - next_velocity(component, cell, axis, -1));
}

void compute(ivec3 cell) {
  vec3 curl = vec3(0, 0, derivative(1, 0, cell) - derivative(0, 1, cell));
#if DIM == 3
  result[CURL_X] = curl.x = derivative(2, 1, cell) - derivative(1, 2, cell);
  result[CURL_Y] = curl.y = derivative(0, 2, cell) - derivative(2, 0, cell);
#endif
  result[CURL_Z] = curl.z;
  result[MAGNITUDE] = length(curl);
}
