// Curvature: the right-hand side of the change that implicit diffusion makes.
#include "stencil.glsl"

void compute(ivec3 cell) { result[RHS] = -laplacian(SOURCE, ghosts, cell + first); }
