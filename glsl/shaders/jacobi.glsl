// The Jacobi update, (sum of neighbours - b) / divisor, in two parts: a pipeline meets the last neighbour a plane later.
#include "common.glsl"

#define JACOBI_SOURCE(rhs) ((-rhs_scale * inverse_divisor) * (rhs))
#define JACOBI_ADD(partial, neighbours) ((neighbours) * inverse_divisor + (partial))
