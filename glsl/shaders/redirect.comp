// Redirect. Reads three values and a code a node, and writes one. p . A p is minus a sum of squares, one for each link.
#include "cells.glsl"
#include "network.glsl"

Run x_at(ivec3 node) {
#ifdef PREVIOUS
  return fma(Run(ratio), load(PREVIOUS, node), load(PRECONDITIONED, node));
#else
  return load(PRECONDITIONED, node);
#endif
}

void compute(ivec3 node) {
  Codes code = code_of(node);
  Run own = where(code, ACTIVE, x_at(node));
  Run squares = loss(code) * own * own;
  for (int axis = 0; axis < DIM; ++axis) {
    Run along = rise(node, code, own, 2 * axis + 1);
    squares += along * along;
  }
  terms.y -= total(squares);
#ifdef RHS
  terms.x += total(where(code, ACTIVE, own * rhs_scale * load(RHS, node)));
#endif
#ifdef TO
  result[TO] = own;
#endif
}
