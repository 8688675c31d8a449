// A level's coefficients, and the formulas that use them. See Line in solvers/level.hpp.
#include "sides.glsl"

int line_row(int axis, int index) { return 2 * (index + (axis > 0 ? cells.x : 0) + (axis > 1 ? cells.y : 0)); }

// (low, high, divisor, share)
vec4 line(int axis, int index) { return tables[LINES].quads[line_row(axis, index)]; }

// (parent, uncle)
vec2 interpolation_weights(int axis, int index) { return tables[LINES].quads[line_row(axis, index) + 1].xy; }

// Takes one axis's part of A x off a residual. Differences of close values are exact, so the residual keeps its accuracy
// on a large smooth solution.
float less_couplings(float residual, vec2 couplings, float low, float self, float high) {
  return fma(couplings.y, difference(self, high), fma(couplings.x, difference(self, low), residual));
}

float interpolated(vec2 weights, float parent, float uncle) { return weights.x * parent + weights.y * uncle; }
