// How far fp32 arithmetic may take each output of a pass from the reference's. docs/checking.md has the table.
// The rounding of the store comes on top, cell by cell.
#pragma once

#include "harness/check/mirror.hpp"
#include "harness/check/rounding.hpp"

namespace plumebench::harness {

/// One epsilon covers two roundings to nearest, or one approximate reciprocal or root.
constexpr double kEpsilon = epsilon(Format::fp32);

/// Of the summed magnitudes of up to eight terms, each a product or a difference.
constexpr double kStencil = 4 * kEpsilon;
/// Of the sum, for the part that each thread adds up in fp32. Equal terms all round the same way.
constexpr double kSummation = 128 * kEpsilon;

/// The sizes of a pass's fields, once the reference has run it.
class Sizes {
 public:
  /// `largest` is by id: each field's largest magnitude, before or after the pass.
  Sizes(Mirror& mirror, std::map<int, double> largest) : mirror_(mirror), largest_(std::move(largest)) {}

  /// Zero for an absent field.
  [[nodiscard]] double largest(const Field& field) const { return field ? largest_.at(field.id) : 0; }
  [[nodiscard]] const reference::Array& values(const Field& field) const { return mirror_[field]; }

  /// The largest difference between neighbours, ghosts included, in an input that the pass does not change.
  [[nodiscard]] double steepest(const Field& field, const Grid& grid, const Ghosts& ghosts = {}) const {
    if (!field) return 0;
    const reference::Array& array = values(field);
    return largest_over(array.extent, [&](const Int3& cell) {
      double step = 0;
      reference::for_each_axis(grid, [&](int axis) {
        const auto towards = [&](int direction) {
          return std::abs(reference::neighbour(grid, ghosts, array, cell, axis, direction) - array[cell]);
        };
        step = std::max({step, towards(1), cell[axis] == 0 ? towards(-1) : 0});
      });
      return step;
    });
  }

  template <class Value>
  static double largest_over(const Int3& extent, const Value& value) {
    double largest = 0;
#pragma omp parallel for collapse(2) reduction(max : largest) if (cell_count(extent) >= reference::kParallelCells)
    for (int z = 0; z < extent[2]; ++z) {
      for (int y = 0; y < extent[1]; ++y) largest = std::max(largest, largest_in_row(extent[0], y, z, value));
    }
    return largest;
  }

 private:
  template <class Value>
  [[gnu::flatten]] static double largest_in_row(int count, int y, int z, const Value& value) {
    double largest = 0;
    for (int x = 0; x < count; ++x) largest = std::max(largest, value(Int3{x, y, z}));
    return largest;
  }

  Mirror& mirror_;
  std::map<int, double> largest_;
};

struct Allowance {
  double error = 0;
  /// Optional: a table that multiplies the result, and so its error, cell by cell.
  Field factors;
  /// On top, where `i + j + k` is odd.
  double on_second_colour = 0;
};

/// By the id of the output. One that is not listed is allowed its store and one epsilon of its own value.
using Allowances = std::map<int, Allowance>;

Allowances allowances(const Emit& pass, const Sizes& sizes);
Allowances allowances(const Advect& pass, const Sizes& sizes);
Allowances allowances(const Buoyancy& pass, const Sizes& sizes);
Allowances allowances(const Vorticity& pass, const Sizes& sizes);
Allowances allowances(const Confine& pass, const Sizes& sizes);
Allowances allowances(const Forces& pass, const Sizes& sizes);
Allowances allowances(const Curvature& pass, const Sizes& sizes);
Allowances allowances(const Divergence& pass, const Sizes& sizes);
Allowances allowances(const Gradient& pass, const Sizes& sizes);
Allowances allowances(const Jacobi& pass, const Sizes& sizes);
Allowances allowances(const HalfSweep& pass, const Sizes& sizes);
Allowances allowances(const Restrict& pass, const Sizes& sizes);
Allowances allowances(const Prolong& pass, const Sizes& sizes);
Allowances allowances(const Measure& pass, const Sizes& sizes);
Allowances allowances(const Smooth& pass, const Sizes& sizes);
Allowances allowances(const Transform& pass, const Sizes& sizes);

Allowances allowances(const Sharpen& pass, const Sizes& sizes);
Allowances allowances(const Impose& pass, const Sizes& sizes);
Allowances allowances(const NetworkSweep& pass, const Sizes& sizes);
Allowances allowances(const NetworkRestrict& pass, const Sizes& sizes);
Allowances allowances(const NetworkSmooth& pass, const Sizes& sizes);
Allowances allowances(const Dot& pass, const Sizes& sizes);
Allowances allowances(const DenseSolve& pass, const Sizes& sizes);
Allowances allowances(const Redirect& pass, const Sizes& sizes);
Allowances allowances(const Descend& pass, const Sizes& sizes);

/// A copy, or a single addition.
Allowances allowances(const auto& /*pass*/, const Sizes& /*sizes*/) { return {}; }

/// In cells, of where a trace ends.
double trace_error(const Advect& pass, const Sizes& sizes);

/// Of a sum of `count` squares that comes to `sum`, where each value may be off by `error`.
double squares_error(double sum, std::size_t count, double error);

/// The passes that the reference runs in place of this one. Each is judged before the next runs, and the next reads
/// what the back end stored, so that no allowance has to cover an earlier stage's rounding.
Passes stages_of(const Pass& pass);

}  // namespace plumebench::harness
