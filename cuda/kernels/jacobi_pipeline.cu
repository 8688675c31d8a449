// Several Jacobi sweeps in one trip through memory: two values a cell read and one written, for all of them.
//
// Each sweep is a stage that lags the one before by a plane. A stage keeps its last plane, and the partial update of
// that plane, which lacks only the neighbour in the next. The grid is continued beyond its sides by its mirror image,
// negated at a side that holds zero. A sweep preserves that symmetry, so only loading knows about sides.
#include "cuda/kernels/tile.cuh"

namespace plumebench::cuda {
namespace {

template <class T>
struct JacobiJob {
  JacobiUpdate update;
  GhostRules ghosts;
  const T* rhs;
  const T* from;
  T* to;
  Tiles tiles;
};

struct Image {
  int index;
  float sign;
};

template <bool Signed, class T>
DEVICE Image image_of(const JacobiJob<T>& job, int index, int axis) {
  const int count = job.tiles.cells[axis];
  if (index >= 0 && index < count) return {index, 1};
  int beyond = index < 0 ? -1 - index : index - count;  // 0 for the ghost
  float sign = !Signed ? 1 : index < 0 ? job.ghosts.factors[low_side(axis)] : job.ghosts.factors[high_side(axis)];
  if (sign == 0) {  // the mirror lies on the ghost
    sign = beyond == 0 ? 0 : -1;
    --beyond;
  }
  const bool low = (index < 0) != job.tiles.periodic[axis];
  return {min(max(low ? beyond : count - 1 - beyond, 0), count - 1), sign};
}

/// Each stage's latest plane, for the threads above and below. Planes alternate between two copies, which saves a
/// barrier.
template <int Sweeps>
struct SharedRows {
  Stored<float, 4> rows[2][Sweeps][2][kWarp];
};

template <int Dim, class T, int Sweeps, bool Signed>
__global__ void __launch_bounds__(kTileThreads<Dim>, Dim == 2 ? 12 : 1)
    jacobi_sweeps(const __grid_constant__ JacobiJob<T> job) {
  constexpr int kRows = Place<Dim>::kRows;
  constexpr int kMarch = Place<Dim>::kMarch;
  constexpr int kPrefetch = Dim == 2 || sizeof(T) == 2 ? 2 : 1;  // planes in flight ahead of the first stage
  constexpr int kUnroll = Dim == 2 ? 4 : 2;
  const Tiles& tiles = job.tiles;
  const Place<Dim> place(tiles);

  std::array<Image, 4> columns;
  std::array<Image, kRows> rows;
#pragma unroll
  for (int i = 0; i < 4; ++i) columns[i] = image_of<Signed>(job, place.cell[0] + i, 0);
#pragma unroll
  for (int row = 0; row < kRows; ++row)
    rows[row] = Dim == 3 ? image_of<Signed>(job, place.cell[1] + row, 1) : Image{0, 1};
  const bool straight = place.cell[0] >= 0 && place.cell[0] + 3 < tiles.cells[0];

  const auto fetch = [&](Stored<T, 4>& x, Stored<T, 4>& rhs, int plane, int row) {
    const int start =
        image_of<Signed>(job, plane, kMarch).index * tiles.plane_stride + rows[row].index * tiles.row_stride;
    if (straight) {
      const int index = start + columns[0].index;
      copy_whole(rhs, *reinterpret_cast<const Stored<T, 4>*>(job.rhs + index));
      if (job.from != nullptr) copy_whole(x, *reinterpret_cast<const Stored<T, 4>*>(job.from + index));
      return;
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      rhs.values[i] = job.rhs[start + columns[i].index];
      if (job.from != nullptr) x.values[i] = job.from[start + columns[i].index];
    }
  };
  const auto shared_row = [&](int thread, int copy, int stage, int row) {
    return shared_of_thread<SharedRows<Sweeps>>(thread).rows[copy][stage][row][thread % kWarp].values;
  };
  // What these give at the tile's edge does not matter.
  const int thread = threadIdx.x;
  const std::array<int, 2> row_threads = {max(thread - tiles.tiling.lanes, 0),
                                          min(thread + tiles.tiling.lanes, static_cast<int>(blockDim.x) - 1)};

  Quad last[Sweeps][kRows] = {};
  Quad partial[Sweeps][kRows] = {};
  Quad source[Sweeps][kRows] = {};
  Stored<T, 4> next_x[kPrefetch][kRows] = {};
  Stored<T, 4> next_rhs[kPrefetch][kRows];
  await_earlier_kernels();
#pragma unroll
  for (int k = 0; k < kPrefetch * kRows; ++k) {
    fetch(next_x[k / kRows][k % kRows], next_rhs[k / kRows][k % kRows], place.first_plane - Sweeps + k / kRows,
          k % kRows);
  }

  for (int first = place.first_plane - Sweeps; first < place.end_plane + Sweeps; first += kUnroll) {
#pragma unroll
    for (int k = 0; k < kUnroll; ++k) {
      const int plane = first + k;
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        Quad x = next_x[k % kPrefetch][row].unpacked();
        Quad b = job.update.source(next_rhs[k % kPrefetch][row].unpacked());
        fetch(next_x[k % kPrefetch][row], next_rhs[k % kPrefetch][row], plane + kPrefetch, row);
        if (Signed) {
          const float sign = rows[row].sign * image_of<Signed>(job, plane, kMarch).sign;
          const Quad signs = Quad::of([&](int i) { return sign * columns[i].sign; });
          x = x * signs;
          b = b * signs;
        }
#pragma unroll
        for (int stage = 0; stage < Sweeps; ++stage) {
          const Quad updated = job.update.add(partial[stage][row], x);
          const Quad earlier_b = source[stage][row];
          partial[stage][row] = last[stage][row];
          last[stage][row] = x;
          source[stage][row] = b;
          if (Dim == 3) store_run(shared_row(thread, k % 2, stage, row), x);
          x = updated;
          b = earlier_b;
        }
        place.store(tiles, job.to, row, plane - Sweeps,
                    Quad::of([&](int i) { return place.cell[0] + i < tiles.cells[0] ? x[i] : 0; }));
      }
      if (Dim == 3) __syncthreads();
#pragma unroll
      for (int stage = 0; stage < Sweeps; ++stage) {
#pragma unroll
        for (int row = 0; row < kRows; ++row) {
          const Quad& self = last[stage][row];
          const float west = __shfl_up_sync(kWholeWarp, self[3], 1);
          const float east = __shfl_down_sync(kWholeWarp, self[0], 1);
          Quad sum = partial[stage][row] + Quad::of([&](int i) {
                       return (i == 0 ? west : self[max(i - 1, 0)]) + (i == 3 ? east : self[min(i + 1, 3)]);
                     });
          if constexpr (Dim == 3)
            sum += last[stage][1 - row] + load_run<4>(shared_row(row_threads[row], k % 2, stage, 1 - row));
          partial[stage][row] = job.update.add(source[stage][row], sum);
        }
      }
    }
  }
}

template <int Dim, class T, int... Counts>
Launch prepare_sweeps(Device& device, const Jacobi& pass) {
  const Operator& op = pass.system.level.op;
  const JacobiJob<T> job{JacobiUpdate(pass.system),
                         {op.ghosts, op.grid},
                         device.memory.data<T>(pass.system.rhs),
                         device.memory.data<T>(pass.from),
                         device.memory.data<T>(pass.to)};
  return with_constant<Counts...>(pass.sweeps, [&]<int Sweeps>(std::integral_constant<int, Sweeps>) {
    const auto kernel =
        has_signed_images(op) ? jacobi_sweeps<Dim, T, Sweeps, true> : jacobi_sweeps<Dim, T, Sweeps, false>;
    return over_tiles<Dim>(device, kernel, job, op.grid,
                           {.reach = Sweeps, .margin_at_sides = true, .rows_in_warps = true},
                           Dim == 3 ? sizeof(SharedRows<Sweeps>) : 0);
  });
}

}  // namespace

// Any count is then at most two passes more than its share of the longest.
bool has_fused_kernel(const Jacobi& pass) {
  const bool flat = pass.system.level.op.grid.dimensions == 2;
  return can_pipeline(pass) &&
         (pass.sweeps == 2 || pass.sweeps == 4 || (flat && (pass.sweeps == 8 || pass.sweeps == 10)));
}

Launch prepare_pipeline(Device& device, const Jacobi& pass) {
  return with_stored_type(pass.to, [&]<class T>(T) {
    return pass.system.level.op.grid.dimensions == 2 ? prepare_sweeps<2, T, 2, 4, 8, 10>(device, pass)
                                                     : prepare_sweeps<3, T, 2, 4>(device, pass);
  });
}

}  // namespace plumebench::cuda
