// NetworkSweep. Reads two values and a code a node, and writes one.
#include "cells.glsl"
#include "network.glsl"

Run x_at(ivec3 node) {
#ifdef FROM
  return load(FROM, node);
#else
  return Run(0);
#endif
}

bool relaxes(int node_colour) { return colour < 0 || colour == node_colour; }

void compute(ivec3 first) {
  Codes code = code_of(first);
  Run own = x_at(first), b = rhs_scale * load(RHS, first);
  Run product = product_at(first, code, own);
  for (int i = 0; i < RUN_LENGTH; ++i) {
    ivec3 node = first + i * step_along(0);
    float divisor = CODED_DIVISOR(LANE(code, i)) + shift;
    int node_colour = (node.x + node.y + node.z) & 1;
#ifdef RECORDS
    // Records are slow to follow, and in the grid a node has its place's colour.
    if ((LANE(code, i) & LISTED) != 0 && (relaxes(node_colour) || !inside(node, cells))) {
      int record = record_of(node);
      divisor = face_weight * word(record + DIVISOR) + cell_shift * word(record + VOLUME);
      node_colour = word(record + COLOUR);
      LANE(product, i) = listed_product(record, LANE(own, i));
    }
#endif
    LANE(own, i) += relaxes(node_colour) ? weight * (LANE(product, i) - LANE(b, i)) / divisor : 0;
  }
  result[TO] = where(code, ACTIVE, own);
}
