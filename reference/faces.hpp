// The neighbours that a node's code links it to. See solvers/network.hpp.
#pragma once

#include "reference/array.hpp"

namespace plumebench::reference {

/// Calls `body(other node)` for each face in the code. One on a side of the box is periodic.
template <class Body>
void for_each_face(const Grid& grid, int code, const Int3& node, const Body& body) {
  for_each_axis(grid, [&](int axis) {
    const int last = grid.cells[axis] - 1;
    if ((code >> low_side(axis) & 1) != 0) body(moved(node, axis, node[axis] > 0 ? -1 : last));
    if ((code >> high_side(axis) & 1) != 0) body(moved(node, axis, node[axis] < last ? 1 : -last));
  });
}

}  // namespace plumebench::reference
