// NetworkSweep. Reads two values and a code a node, and writes one.
#include "cells.glsl"
#include "network.glsl"

float x_at(ivec3 node) {
#ifdef FROM
  return load(FROM, node);
#else
  return 0;
#endif
}

bool relaxes(int node_colour) { return colour < 0 || colour == node_colour; }

void compute(ivec3 node) {
  int code = code_of(node);
  float own = x_at(node), b = rhs_scale * load(RHS, node);
  float product = product_at(node, code, own);
  float divisor = CODED_DIVISOR(code) + shift;
  int node_colour = (node.x + node.y + node.z) & 1;
#ifdef RECORDS
  // Records are slow to follow, and in the grid a node has its place's colour.
  if ((code & LISTED) != 0 && (relaxes(node_colour) || !inside(node, cells))) {
    int record = record_of(node);
    divisor = face_weight * word(record + DIVISOR) + cell_shift * word(record + VOLUME);
    node_colour = word(record + COLOUR);
    product = listed_product(record, own);
  }
#endif
  result[TO] = where(code, ACTIVE, own + (relaxes(node_colour) ? weight * (product - b) / divisor : 0));
}
