// The operator among solids. The shader supplies `x_at`. A level's first input has the shape of its arrays.
#include "fields.glsl"
#include "node_code.glsl"
#include "sides.glsl"

Run x_at(ivec3 node);

// `where` gives a value in the lanes that have one of the bits, and zero in the others.
#if CELLS_PER_THREAD == 4
#define Codes ivec4
Codes code_of(ivec3 node) {
  int word = index_in(INPUT_SHAPE[0], node) >> 1;
  return four_codes(uvec2(lists[CODES].words[word], lists[CODES].words[word + 1]));
}
Run where(Codes code, int bits, Run value) { return mix(vec4(0), value, notEqual(code & bits, ivec4(0))); }

#else
#define Codes int
Codes code_of(ivec3 node) { return CODE_IN(CODES, index_in(INPUT_SHAPE[0], node)); }
Run where(Codes code, int bits, Run value) { return (code & bits) != 0 ? value : 0; }

#endif

// `x_other - x` along the link on one side, or zero if there is none.
Run rise(ivec3 node, Codes code, Run own, int side) {
  int axis = side / 2, direction = 2 * (side % 2) - 1;
  return where(code, 1 << side, difference(shifted(own, x_at(next_run(node, cells, axis, direction)), axis, direction), own));
}

Run loss(Codes code) { return Run(CODED_LEAK(code)) + shift; }

#ifdef RECORDS
int record_of(ivec3 node) { return int(lists[STARTS].words[index_in(INPUT_SHAPE[0], node)]); }
int word(int index) { return int(lists[RECORDS].words[index]); }

// A x at a listed node, where x is the input FROM, or zero.
float listed_product(int record, float own) {
  float sum = 0;
#ifdef FROM
  int end = record + LINKS + 2 * word(record + LINK_COUNT);
  for (int first = record + LINKS; first < end; first += 2 * LINKS_AT_ONCE) {
    for (int link = 0; link < 2 * LINKS_AT_ONCE; link += 2) {
      sum += word(first + link + 1) * difference(value_at(FROM, word(first + link)), own);
    }
  }
#endif
  return face_weight * (sum - word(record + LEAK) * own) - cell_shift * word(record + VOLUME) * own;
}
#endif

// A x as the codes describe it. Differences of close values are exact, so it is accurate on a large smooth x.
Run product_at(ivec3 node, Codes code, Run own) {
  Run sum = Run(0);
  for (int side = 0; side < 2 * DIM; ++side) sum += rise(node, code, own, side);
  return sum - loss(code) * own;
}

#ifdef DIVIDEND
float ratio_of(float dividend, float divisor) { return divisor != 0 ? dividend / divisor : 0; }
float ratio = ratio_of(uintBitsToFloat(lists[DIVIDEND].words[0]), uintBitsToFloat(lists[DIVIDED_BY].words[0]));
#endif
