// What a thread loads and stores at once: a cell, or four along x. Only shaders that are written over runs may ask for four.
#include "common.glsl"

#if CELLS_PER_THREAD == 4
#define Run vec4

float total(Run values) { return (values.x + values.y) + (values.z + values.w); }

// With zeros in the lanes beyond a row of `count` cells.
Run before_end(ivec3 cell, int count, Run values) { return mix(vec4(0), values, lessThan(lanes_along(0, cell), ivec4(count))); }

// `value` in the lanes with this index along the axis, and `otherwise` in the rest.
Run at_index(ivec3 cell, int axis, int index, Run value, Run otherwise) {
  return mix(otherwise, value, equal(lanes_along(axis, cell), ivec4(index)));
}

// Each lane's neighbour, from the run itself and the next one in that direction.
Run shifted(Run own, Run next, int axis, int direction) {
  return axis != 0 ? next : direction < 0 ? vec4(next.w, own.xyz) : vec4(own.yzw, next.x);
}
#else
#define Run float

float total(Run value) { return value; }
Run before_end(ivec3 cell, int count, Run value) { return value; }
Run at_index(ivec3 cell, int axis, int index, Run value, Run otherwise) { return cell[axis] == index ? value : otherwise; }
Run shifted(Run own, Run next, int axis, int direction) { return next; }

#endif
