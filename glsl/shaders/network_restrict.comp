// NetworkRestrict. Neighbouring threads share a parent's children, and leave their sums in shared memory.
#include "network.glsl"

float x_at(ivec3 node) { return load(FROM, node); }

float residual_at(ivec3 node) {
  int code = code_of(node);
  float own = x_at(node), b = rhs_scale * load(RHS, node);
  float product = product_at(node, code, own);
#ifdef RECORDS
  if ((code & LISTED) != 0) product = listed_product(record_of(node), own);
#endif
  return code == 0 ? 0 : b - product;
}

const int SHARERS = 1 << DIM;
shared float parts[GROUP_X];

void main() {
  int thread = int(gl_LocalInvocationID.x);
  int part = thread % SHARERS;
  ivec4 shape = OUTPUT_SHAPE[COARSE_RHS];
  ivec3 parent = ivec3(gl_GlobalInvocationID) / ivec3(SHARERS, 1, 1);
  bool present = parent.x < shape.x;
  ivec3 child = 2 * parent + (ivec3(part, part >> 1, part >> 2) & 1);
  ivec2 span = ivec2(0, present && inside(child, cells));
#ifdef COARSE_RECORDS
  bool listed = present && (CODE_IN(COARSE_CODES, index_in(shape, parent)) & LISTED) != 0;
  if (listed) {
    int record = int(lists[COARSE_STARTS].words[index_in(shape, parent)]);
    int first = record + LINKS + 2 * int(lists[COARSE_RECORDS].words[record + LINK_COUNT]);
    span = first + ivec2(part, lists[COARSE_RECORDS].words[record + CHILD_COUNT]);
  }
#endif
  float sum = 0;
  for (int entry = span.x; entry < span.y; entry += SHARERS) {
#ifdef COARSE_RECORDS
    if (listed) child = cell_at(INPUT_SHAPE[0], int(lists[COARSE_RECORDS].words[entry]));
#endif
    sum += residual_at(child);
  }
  parts[thread] = sum;
  barrier();
  if (!present || part != 0) return;
  for (int other = 1; other < SHARERS; ++other) sum += parts[thread + other];
  store(COARSE_RHS, parent, restriction_weight * sum, 0);
}
