// Smooth in 2D: correction, any number of red-black sweeps, restriction and norms in one trip through memory. Two
// values a cell are read and one is written. A patch far from the sides takes its coefficients as constants, and
// must round just as the others do if it takes a residual: one at its edge is of its own copy of a neighbour's values.
#include "cuda/kernels/smooth.cuh"

namespace plumebench::cuda {
namespace {

template <int Rows>
struct Shared {
  /// By the colour being read: two cells of each thread's first and last row, between two warps' worth of zeros.
  float2 edges[2][2][kPatchThreads + 2 * kWarp];
  Coefficients rows[kPatchThreads / kWarp][Rows];
};

template <class T, int Rows, bool Uniform>
class Patch {
 public:
  DEVICE Patch(const SmoothJob<T>& job, const Place& place, Shared<Rows>& shared)
      : job_(job), place_(place), shared_(shared) {
#pragma unroll
    for (int i = 0; i < 4; ++i) columns_[i] = job.template line<Uniform>(0, place.cell[0] + i);
    if (Uniform) return;
    const int lane = place.in_tile[0];
    if (lane < Rows) shared.rows[place.in_tile[1]][lane] = job.line(1, place.cell[1] + lane);
    if (place.in_tile[1] > 0) return;
    for (auto& edges : shared.edges) edges[0][blockDim.x + kWarp + lane] = edges[1][lane] = {};
  }

  DEVICE void run(Turn turn) {
    if (!turn.await()) return;
    load();
    if (job_.correction) correct();
    prefetch_later_patch(job_.tiles, Rows, job_.rhs, job_.from);
    if (Uniform && job_.inverse_weight == 1 && !job_.residual) {
      sweep<Form::neighbours>(job_.sweeps);
    } else {
      sweep<Form::weighted_sum>(job_.sweeps - (job_.residual ? 1 : 0));
    }
    if (job_.residual) sweep<Form::differences>(1);

    float rhs_squares = 0;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      x_[row] = Stored<T, 4>::packed(x_[row]).unpacked();  // the residual must be that of the stored values
      if (!place_.owns_row(row)) continue;
      store_run(job_.to + place_.index(job_.tiles, row), x_[row]);
#pragma unroll
      for (int i = 0; i < 4; ++i) rhs_squares = fmaf(b_[row][i], b_[row][i], rhs_squares);
    }
    job_.sums.publish(job_.residual ? restrict_residual() : 0, rhs_squares);
  }

 private:
  DEVICE void load() {
    const Tiles& tiles = job_.tiles;
    const int column = Uniform ? place_.cell[0] : tiles.grid_index(0, place_.cell[0]);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const int y = Uniform ? place_.cell[1] + row : tiles.grid_index(1, place_.cell[1] + row);
      const bool present = Uniform || (column | y) >= 0;
      const int index = y * tiles.row_stride + column;
      Stored<T, 4> x = {};
      Stored<T, 4> b = {};
      if (present) copy_whole(b, *reinterpret_cast<const Stored<T, 4>*>(job_.rhs + index));
      if (present && job_.from != nullptr) copy_whole(x, *reinterpret_cast<const Stored<T, 4>*>(job_.from + index));
      x_[row] = x.unpacked();
      b_[row] = job_.rhs_scale * b.unpacked();
    }
  }

  DEVICE void correct() {
    const std::array<int, 3> columns = job_.coarse_columns(place_);
    Quad lines[Rows / 2 + 2];
#pragma unroll
    for (int n = 0; n < Rows / 2 + 2; ++n) {
      const float* row =
          job_.correction.data + job_.coarse_index(1, (place_.cell[1] >> 1) - 1 + n) * job_.correction.pitch;
      const Run<2> parents = load_run<2>(row + columns[1]);
      const Quad coarse = Quad::of([&](int i) {
        return i == 0 ? row[columns[0]] : i == 3 ? row[columns[2]] : parents[i / 2];
      });
      lines[n] = along_row(coarse, [&](int i) { return job_.template interpolation<Uniform>(0, place_.cell[0] + i); });
    }
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const Interpolation weights = job_.template interpolation<Uniform>(1, place_.cell[1] + row);
      x_[row] += Quad::of([&](int i) { return weights(lines[row / 2 + 1][i], lines[row / 2 + 2 * (row % 2)][i]); });
    }
  }

  DEVICE Coefficients row_line(int row) const {
    return Uniform ? job_.template line<true>(1, 0) : shared_.rows[place_.in_tile[1]][row];
  }

  /// Calls `use(row, i, line, residual)` for each cell of a colour. Successive calls must alternate the colours.
  template <Form F, int Colour, class Use>
  DEVICE void each_residual(const Use& use) {
    const auto other_colour = [&](int row) {
      const int i = (row + Colour + 1) % 2;
      return float2{x_[row][i], x_[row][i + 2]};
    };
    auto& [firsts, lasts] = shared_.edges[Colour];
    const int slot = threadIdx.x + kWarp;
    firsts[slot] = other_colour(0);
    lasts[slot] = other_colour(Rows - 1);
    float outers[Rows];
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const bool west = (row + Colour) % 2 == 0;
      outers[row] = west ? __shfl_up_sync(kWholeWarp, x_[row][3], 1) : __shfl_down_sync(kWholeWarp, x_[row][0], 1);
      if (!Uniform && place_.in_tile[0] == (west ? 0 : kWarp - 1)) outers[row] = 0;
    }
    __syncthreads();
    const float2 above = lasts[slot - kWarp];
    const float2 below = firsts[slot + kWarp];

#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const Coefficients line = row_line(row);
#pragma unroll
      for (int k = 0; k < 2; ++k) {
        const int i = (row + Colour) % 2 + 2 * k;
        const float self = x_[row][i];
        const float west = i == 0 ? outers[row] : x_[row][max(i - 1, 0)];
        const float east = i == 3 ? outers[row] : x_[row][min(i + 1, 3)];
        const float up = row > 0 ? x_[max(row - 1, 0)][i] : k == 0 ? above.x : above.y;
        const float down = row < Rows - 1 ? x_[min(row + 1, Rows - 1)][i] : k == 0 ? below.x : below.y;
        const Coefficients& column = columns_[i];
        const float diagonal = job_.level.shift + (column.low + column.high) + (line.low + line.high);
        float residual = b_[row][i];
        if (F != Form::neighbours)
          residual = fmaf(F == Form::differences ? job_.level.shift : diagonal, self, residual);
        residual = less_neighbours<F>(less_neighbours<F>(residual, column, west, self, east), line, up, self, down);
        use(row, i, line, residual);
      }
    }
  }

  template <Form F>
  DEVICE void sweep(int count) {
    const auto relax = [&](int row, int i, const Coefficients& line, float residual) {
      const float own = F == Form::neighbours ? 0 : x_[row][i];
      x_[row][i] = fmaf(-reciprocal(columns_[i].divisor + line.divisor), residual, own);
    };
#pragma unroll 1
    for (int done = 0; done < count; ++done) {
      each_residual<F, 0>(relax);
      each_residual<F, 1>(relax);
    }
  }

  /// Gives the sum of the thread's squared residuals.
  DEVICE float restrict_residual() {
    Run<2> averages[Rows / 2] = {};
    float squares[Rows / 2] = {};
    const auto gather = [&](int row, int i, const Coefficients& line, float residual) {
      averages[row / 2][i / 2] = fmaf(line.share * columns_[i].share, residual, averages[row / 2][i / 2]);

      squares[row / 2] = fmaf(residual, residual, squares[row / 2]);
    };
    each_residual<Form::differences, 0>(gather);
    each_residual<Form::differences, 1>(gather);
    float sum = 0;
#pragma unroll
    for (int n = 0; n < Rows / 2; ++n) {
      if (!place_.owns_row(2 * n)) continue;
      sum += squares[n];
      const Int3 parent = {place_.cell[0] >> 1, (place_.cell[1] >> 1) + n, 0};
      if (job_.coarse_rhs) store_run(job_.coarse_rhs.data + job_.coarse_rhs.index(parent), 4 * averages[n]);
    }
    return sum;
  }

  const SmoothJob<T>& job_;
  const Place& place_;
  Shared<Rows>& shared_;
  Coefficients columns_[4];
  Quad x_[Rows];
  Quad b_[Rows];
};

template <class T, int Rows>
__global__ void __launch_bounds__(kPatchThreads) smooth_patch(const __grid_constant__ SmoothJob<T> job, Turn turn) {
  __shared__ Shared<Rows> shared;
  const Place place(job.tiles, kWarp, Rows);
  const auto [x, y] = place.corner;
  if (job.is_uniform(0, x, x + 4 * kWarp) && job.is_uniform(1, y, y + Rows * job.tiles.tiling.rows)) {
    Patch<T, Rows, true>(job, place, shared).run(turn);
  } else {
    Patch<T, Rows, false>(job, place, shared).run(turn);
  }
}

}  // namespace

Launch prepare_patches(Device& device, const Smooth& pass) {
  return with_stored_type(pass.to, [&]<class T>(T) {
    return over_patches(device, SmoothJob<T>(device, pass), pass,
                        [](auto rows) { return smooth_patch<T, decltype(rows)::value>; });
  });
}

}  // namespace plumebench::cuda
