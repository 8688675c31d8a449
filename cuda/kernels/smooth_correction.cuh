// The part of Smooth that interpolates the coarse correction. Fine planes 2c - 1 and 2c both lie between coarse planes
// c - 1 and c, so each coarse plane is read and interpolated to the thread's cells once.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "cuda/kernels/tile.cuh"

namespace plumebench::cuda {

/// The index that this one stands for, or a negative number outside the grid.
DEVICE int grid_index(const LevelView& level, int axis, int index) {
  const int count = level.cells[axis];
  if (level.periodic[axis]) index = wrap_or_clamp(index, count, true);
  return index < count ? index : -1;
}

/// Like `__pipeline_memcpy_async`, whose own filling with zeros branches unless it is known at compile time.
template <class Value>
DEVICE void copy_or_zero_async(Value& to, const void* from, bool present) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(&to));
  const int bytes = present ? sizeof(Value) : 0;
  if constexpr (sizeof(Value) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from), "r"(bytes) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(address), "l"(from), "r"(bytes) : "memory");
  }
#else
  to = present ? *static_cast<const Value*>(from) : Value{};
#endif
}

template <int Dim>
class Corrector {
 public:
  static constexpr int kRows = Place<Dim>::kRows;
  static constexpr int kMarch = Place<Dim>::kMarch;
  static constexpr int kCoarseRows = Dim == 3 ? 3 : 1;

  struct Shared {
    /// The thread's two parents, and the cell beyond each.
    float2 parents[kCoarseRows][kWarp];
    float beyond[kCoarseRows][2][kWarp];
    /// Two Interpolations each: for the four columns, then for the rows.
    Stored<float, 4> weights[Dim][kWarp];
  };

  DEVICE Corrector(const LevelView& level, const View<float>& correction, Shared& shared)
      : level_(level), correction_(correction), shared_(shared), lane_(threadIdx.x % kWarp) {}

  DEVICE void set_up(const Place<Dim>& place) {
    const int parent = place.cell[0] >> 1;
    columns_ = {coarse_index(0, parent - 1), coarse_index(0, parent) & ~1, coarse_index(0, parent + 2)};
#pragma unroll
    for (int row = 0; row < kCoarseRows; ++row) {
      row_starts_[row] = Dim == 3 ? coarse_index(1, (place.cell[1] >> 1) - 1 + row) * correction_.pitch : 0;
    }
#pragma unroll
    for (int n = 0; n < 2 * Dim; ++n) {
      const Interpolation weights =
          n < 4 ? weights_or_outside(0, place.cell[0] + n) : weights_or_outside(1, place.cell[1] + n - 4);
      shared_.weights[n / 2][lane_].values[2 * (n % 2)] = weights.parent;
      shared_.weights[n / 2][lane_].values[2 * (n % 2) + 1] = weights.uncle;
    }
  }

  /// The caller commits these copies, and waits for them.
  DEVICE void fetch(int coarse_plane) const {
    const int start = coarse_index(kMarch, coarse_plane) * correction_.pitch * (Dim == 3 ? correction_.extent[1] : 1);
#pragma unroll
    for (int row = 0; row < kCoarseRows; ++row) {
      const auto at = [&](int column) { return correction_.data + (start + row_starts_[row] + columns_[column]); };
      __pipeline_memcpy_async(&shared_.beyond[row][0][lane_], at(0), sizeof(float));
      __pipeline_memcpy_async(&shared_.parents[row][lane_], at(1), sizeof(float2));
      __pipeline_memcpy_async(&shared_.beyond[row][1][lane_], at(2), sizeof(float));
    }
  }

  /// Interpolates the plane that has arrived, and fetches the `next`.
  DEVICE void take_plane(int next) {
    Quad coarse[kCoarseRows];
#pragma unroll
    for (int row = 0; row < kCoarseRows; ++row) {
      const float2 parents = shared_.parents[row][lane_];
      coarse[row] = Quad::of([&](int i) {
        return i == 1 ? parents.x : i == 2 ? parents.y : shared_.beyond[row][i / 2][lane_];
      });
    }
    Quad weights[Dim];
#pragma unroll
    for (int n = 0; n < Dim; ++n) weights[n] = load_run<4>(shared_.weights[n][lane_].values);
    const auto between = [&](int n) {
      return Interpolation{weights[n / 2][2 * (n % 2)], weights[n / 2][2 * (n % 2) + 1]};
    };
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      Quad line = coarse[0];
      if constexpr (Dim == 3)
        line = Quad::of([&](int i) { return between(4 + row)(coarse[1][i], coarse[2 * row][i]); });
      below_[row] = above_[row];
      above_[row] = Quad::of([&](int i) { return between(i)(line[1 + i / 2], line[i / 2 + 2 * (i % 2)]); });
    }
    fetch(next);
  }

  template <bool Uniform, int Parity>
  DEVICE void add(int plane, Quad (&x)[kRows]) const {
    const Interpolation weights = Uniform ? Interpolation{0.75F, 0.25F} : weights_or_outside(kMarch, plane);
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      x[row] = (x[row] + weights.parent * (Parity == 1 ? below_ : above_)[row]) +
               weights.uncle * (Parity == 1 ? above_ : below_)[row];
    }
  }

 private:
  /// Outside the grid any index will do: the weight is zero.
  DEVICE int coarse_index(int axis, int index) const {
    const int count = correction_.extent[axis];
    return min(max(wrap_or_clamp(index, count, level_.periodic[axis]), 0), count - 1);
  }

  DEVICE Interpolation weights_or_outside(int axis, int index) const {
    index = grid_index(level_, axis, index);
    return index < 0 ? Interpolation{0, 0} : level_.interpolation(axis, index);
  }

  const LevelView& level_;
  const View<float>& correction_;
  Shared& shared_;
  const int lane_;
  std::array<int, 3> columns_;
  std::array<int, kCoarseRows> row_starts_;
  Quad below_[kRows] = {};
  Quad above_[kRows] = {};
};

}  // namespace plumebench::cuda
