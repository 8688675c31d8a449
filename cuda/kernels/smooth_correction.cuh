// The part of the 3D Smooth that interpolates the coarse correction. Fine planes 2c - 1 and 2c both lie between coarse
// planes c - 1 and c, so each coarse plane is read and interpolated to the thread's cells once. All that lasts from one
// plane to the next is in shared memory, since the sweeps need every register.
#pragma once

#include "cuda/kernels/smooth.cuh"

namespace plumebench::cuda {

constexpr int kRows = 2;

template <class T>
class Corrector {
 public:
  static constexpr int kCoarseRows = 3;

  struct Shared {
    /// The coarse plane on its way: the thread's two parents, and the cell beyond each.
    float2 parents[kCoarseRows][kWarp];
    float beyond[kCoarseRows][2][kWarp];
    /// The latest two, interpolated. The first index is the coarse plane's parity.
    Stored<float, 4> planes[2][kRows][kWarp];
    /// Two Interpolations each: for the four columns, then for the rows.
    Stored<float, 4> weights[3][kWarp];
    int4 columns[kWarp];
    int4 row_starts[kWarp];
  };

  DEVICE Corrector(const SmoothJob<T>& job, Shared& shared) : job_(job), shared_(shared), lane_(threadIdx.x % kWarp) {}

  DEVICE void set_up(const Place& place) const {
    const std::array<int, 3> columns = job_.coarse_columns(place);
    const auto row_start = [&](int row) {
      return job_.coarse_index(1, (place.cell[1] >> 1) - 1 + row) * job_.correction.pitch;
    };
    shared_.columns[lane_] = {columns[0], columns[1], columns[2], 0};
    shared_.row_starts[lane_] = {row_start(0), row_start(1), row_start(2), 0};
#pragma unroll
    for (int n = 0; n < 4 + kRows; ++n) {
      const Interpolation weights =
          n < 4 ? job_.interpolation(0, place.cell[0] + n) : job_.interpolation(1, place.cell[1] + n - 4);
      shared_.weights[n / 2][lane_].values[2 * (n % 2)] = weights.parent;
      shared_.weights[n / 2][lane_].values[2 * (n % 2) + 1] = weights.uncle;
    }
  }

  /// The caller commits these copies, and waits for them.
  DEVICE void fetch(int coarse_plane) const {
    const float* plane =
        job_.correction.data + job_.coarse_index(2, coarse_plane) * job_.correction.pitch * job_.correction.extent[1];
    const int4 columns = shared_.columns[lane_];
    const int4 starts = shared_.row_starts[lane_];
#pragma unroll
    for (int row = 0; row < kCoarseRows; ++row) {
      const int start = row == 0 ? starts.x : row == 1 ? starts.y : starts.z;
      __pipeline_memcpy_async(&shared_.beyond[row][0][lane_], plane + (start + columns.x), sizeof(float));
      __pipeline_memcpy_async(&shared_.parents[row][lane_], plane + (start + columns.y), sizeof(float2));
      __pipeline_memcpy_async(&shared_.beyond[row][1][lane_], plane + (start + columns.z), sizeof(float));
    }
  }

  /// Interpolates the plane that has arrived, and fetches the next.
  DEVICE void take(int coarse_plane) const {
    Quad coarse[kCoarseRows];
    Quad weights[3];
#pragma unroll
    for (int n = 0; n < 3; ++n) {
      const float2 parents = shared_.parents[n][lane_];
      coarse[n] = Quad::of([&](int i) {
        return i == 1 ? parents.x : i == 2 ? parents.y : shared_.beyond[n][i / 2][lane_];
      });
      weights[n] = load_run<4>(shared_.weights[n][lane_].values);
    }
    const auto weights_of = [&](int n) {
      return Interpolation{weights[n / 2][2 * (n % 2)], weights[n / 2][2 * (n % 2) + 1]};
    };
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const Quad line = Quad::of([&](int i) { return weights_of(4 + row)(coarse[1][i], coarse[2 * row][i]); });
      store_run(shared_.planes[coarse_plane & 1][row][lane_].values, along_row(line, weights_of));
    }
    fetch(coarse_plane + 1);
  }

  DEVICE Quad corrected(const Quad& x, int row, int plane, const Interpolation& weights) const {
    const auto coarse = [&](int index) { return load_run<4>(shared_.planes[index & 1][row][lane_].values); };
    return (x + weights.parent * coarse(plane >> 1)) + weights.uncle * coarse((plane >> 1) + 1);
  }

 private:
  const SmoothJob<T>& job_;
  Shared& shared_;
  const int lane_;
};

}  // namespace plumebench::cuda
