// Smooth: correction, red-black half-sweeps, restriction and norms in one trip through memory. Two values a cell are
// read and one is written.
//
// When plane z arrives, half-sweep s works on plane z - s. Colours alternate with both s and the plane, so all of the
// half-sweeps work on the same cells of the tile, the *active* ones, and read the others as the last plane left them.
// One more stage gives the first colour's residual; the second's follows from its last update. Cells outside the grid
// hold zero, and an infinite divisor keeps them so.
#pragma once

#include "cuda/kernels/smooth_correction.cuh"
#include "cuda/kernels/sums.cuh"

namespace plumebench::cuda {

template <class T>
struct SmoothJob {
  LevelView level;
  const T* rhs;
  const T* from;
  T* to;
  View<float> correction;
  View<float> coarse_rhs;
  Sums sums;
  float rhs_scale;
  float weight;
  Tiles tiles;
};

template <int Dim, class T, int Sweeps, bool Corrects, bool Residual>
class Smoother {
 public:
  static constexpr int kHalfSweeps = 2 * Sweeps;
  static constexpr int kStages = kHalfSweeps + (Residual ? 1 : 0);
  static constexpr int kRows = Place<Dim>::kRows;
  static constexpr int kMarch = Place<Dim>::kMarch;

  /// The first index of each array but `shares` is the plane's parity.
  struct Shared {
    /// Two planes are on their way from memory at any time, and take no registers meanwhile.
    Stored<T, 4> x[2][kRows][kWarp];
    Stored<T, 4> rhs[2][kRows][kWarp];
    /// In 3D, each stage's active cells, for the neighbours on the next plane. The warp after the last holds zeros.
    float2 active[Dim == 3 ? 2 : 1][Dim == 3 ? kStages : 1][kRows][kWarp];
    /// What each active cell counts in its parent's average, by row.
    Stored<float, 2 * kRows> shares[2][kWarp];
    typename Corrector<Dim>::Shared correction;
  };

  DEVICE explicit Smoother(const SmoothJob<T>& job)
      : job_(job),
        place_(job.tiles),
        shared_(shared_of_thread<Shared>(threadIdx.x)),
        lane_(threadIdx.x % kWarp),
        corrector_(job.level, job.correction, shared_.correction) {}

  DEVICE void run() {
    // Planes are taken in pairs, the odd one first.
    const int first = place_.first_plane - (kStages | 1);
    set_up_coefficients();
    if (Corrects) corrector_.set_up(place_);
    if (Dim == 3) set_up_neighbours();
    await_earlier_kernels();
    if (Corrects) corrector_.fetch(first >> 1);
    fetch(first, 1);
    if (Corrects) {
      __pipeline_wait_prior(0);
      corrector_.take_plane((first >> 1) + 1);
      __pipeline_commit();
    }
    fetch(first + 1, 0);

    // Away from the ends, the coefficients along the march are those of a uniform grid.
    const int last_uniform = job_.level.cells[kMarch] - 6;
    for (int plane = first; plane < place_.end_plane + kStages; plane += 2) {
      if (plane > kStages && plane < last_uniform) {
        take_plane<true, 1>(plane);
        take_plane<true, 0>(plane + 1);
      } else {
        take_plane<false, 1>(plane);
        take_plane<false, 0>(plane + 1);
      }
    }
    __pipeline_wait_prior(0);
    job_.sums.publish(place_.owns_row[0] ? residual_squares_ : 0, place_.owns_row[0] ? rhs_squares_ : 0);
  }

 private:
  using Residuals = std::array<std::array<float, 2>, kRows>;
  static constexpr float kUniformDivisor = 2;

  /// Of the first active cell of a row; the other is two further on.
  static constexpr DEVICE int first_active(int row, int parity) { return (row + parity + 1) % 2; }

  DEVICE Coefficients line_or_outside(int axis, int index) const {
    index = grid_index(job_.level, axis, index);
    return index < 0 ? Coefficients{0, 0, INFINITY, 0} : job_.level.coefficients(axis, index);
  }

  DEVICE void set_up_coefficients() {
    const int column = grid_index(job_.level, 0, place_.cell[0]);
#pragma unroll
    for (int i = 0; i < 4; ++i) columns_[i] = line_or_outside(0, place_.cell[0] + i);
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const int y = Dim == 3 ? grid_index(job_.level, 1, place_.cell[1] + row) : 0;
      row_starts_[row] = column < 0 || y < 0 ? -1 : y * job_.tiles.row_stride + column;
      const Coefficients& line = rows_[row] =
          Dim == 3 ? line_or_outside(1, place_.cell[1] + row) : Coefficients{0, 0, 0, 1};
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        diagonals_[row][i] = job_.level.shift + 2 + (line.low + line.high) + (columns_[i].low + columns_[i].high);
        gains_[row][i] = job_.weight / (job_.level.shift + kUniformDivisor + line.divisor + columns_[i].divisor);
        shared_.shares[(i + row + 1) % 2][lane_].values[2 * row + i / 2] = 4 * line.share * columns_[i].share;
      }
#pragma unroll
      for (int parity = 0; parity < 2; ++parity) store_run(shared_.x[parity][row][lane_].values, Quad(0));
    }
  }

  DEVICE void set_up_neighbours() {
    const Tiling& tiling = job_.tiles.tiling;
    const int thread = threadIdx.x;
    const int zeros = blockDim.x + lane_;
    const auto slot = [](int of) { return &shared_of_thread<Shared>(of).active[0][0][0][of % kWarp]; };
    west_ = slot(place_.in_tile[0] > 0 ? thread - 1 : zeros);
    east_ = slot(place_.in_tile[0] + 1 < tiling.lanes && place_.in_tile[1] < tiling.rows ? thread + 1 : zeros);
    across_ = {slot(place_.in_tile[1] > 0 ? thread - tiling.lanes : zeros),
               slot(place_.in_tile[1] + 1 < tiling.rows ? thread + tiling.lanes : zeros)};
#pragma unroll
    for (int i = 0; i < 2 * kStages * kRows; ++i) {
      slot(thread)[i * kWarp] = {};
      if (thread < kWarp) slot(zeros)[i * kWarp] = {};
    }
    __syncthreads();
  }

  DEVICE void fetch(int plane, int parity) {
    plane = grid_index(job_.level, kMarch, plane);
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const bool present = (plane | row_starts_[row]) >= 0;
      const int index = present ? plane * job_.tiles.plane_stride + row_starts_[row] : 0;
      copy_or_zero_async(shared_.rhs[parity][row][lane_], job_.rhs + index, present);
      if (job_.from != nullptr) copy_or_zero_async(shared_.x[parity][row][lane_], job_.from + index, present);
    }
    __pipeline_commit();
  }

  /// Of the neighbouring thread's cells, as the plane before left them.
  static DEVICE float2 exchanged(const float2* neighbour, int stage, int row, int parity) {
    return neighbour[(((1 - parity) * kStages + stage - 1) * kRows + row) * kWarp];
  }

  /// The inactive cell beside the thread's four, on the side where an active one needs it.
  DEVICE float beside(int stage, int row, int parity) const {
    const bool west = first_active(row, parity) == 0;
    if (Dim == 3) return west ? exchanged(west_, stage, row, parity).y : exchanged(east_, stage, row, parity).x;
    const float value =
        west ? __shfl_up_sync(kWholeWarp, x_[stage][row][3], 1) : __shfl_down_sync(kWholeWarp, x_[stage][row][0], 1);
    return lane_ == (west ? 0 : kWarp - 1) ? 0 : value;
  }

  template <bool Uniform>
  DEVICE Coefficients plane_line(int plane) const {
    return Uniform ? Coefficients{1, 1, kUniformDivisor, 0.5F} : line_or_outside(kMarch, plane);
  }

  /// Runs one stage on the active cells, and gives their residuals after it.
  template <bool Uniform, int Parity>
  DEVICE Residuals run_stage(int stage, int plane) {
    // Differences cost twice as much as a plain weighted sum, so only the stages that give residuals take them.
    const bool by_differences = Residual && stage >= kHalfSweeps;
    const Coefficients along = plane_line<Uniform>(plane - stage);
    Residuals residuals;
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const Quad& own = x_[stage][row];
      const float outer = beside(stage, row, Parity);
      const float2 across = Dim == 3 ? exchanged(across_[row], stage, kRows - 1 - row, Parity) : float2{};
#pragma unroll
      for (int k = 0; k < 2; ++k) {
        const int i = first_active(row, Parity) + 2 * k;
        const float self = own[i];
        float diagonal = diagonals_[row][i];
        float gain = gains_[row][i];
        if (!Uniform) {
          diagonal += along.low + along.high - 2;
          gain = reciprocal(reciprocal(gain) + (along.divisor - kUniformDivisor) / job_.weight);
        }
        float residual = fmaf(by_differences ? job_.level.shift : diagonal, self, b_[stage][row][i]);
        const auto couple = [&](const Coefficients& line, float low, float high) {
          residual = by_differences ? less_couplings(residual, line, low, self, high)
                                    : fmaf(-line.high, high, fmaf(-line.low, low, residual));
        };
        couple(columns_[i], i == 0 ? outer : own[max(i - 1, 0)], i == 3 ? outer : own[min(i + 1, 3)]);
        if (Dim == 3) {
          const float inner = x_[stage][kRows - 1 - row][i];
          const float other = k == 0 ? across.x : across.y;
          couple(rows_[row], row == 0 ? other : inner, row == 0 ? inner : other);
        }
        couple(along, x_[stage + 1][row][i], x_[stage - 1][row][i]);
        if (stage <= kHalfSweeps) {
          float updated = fmaf(-gain, residual, self);
          // The residual must be that of the values as they are stored.
          if (Residual && stage >= kHalfSweeps - 1) updated = static_cast<float>(static_cast<T>(updated));
          x_[stage][row][i] = updated;
          residual = fmaf(diagonal, updated - self, residual);
        }
        residuals[row][k] = residual;
      }
    }
    return residuals;
  }

  /// Adds the active cells' residuals on a plane to the norm, and gives their part of the two coarse cells.
  template <bool Uniform, int Parity>
  DEVICE Run<2> gather(int plane, const Residuals& residuals) {
    const Run<2 * kRows> shares = load_run<2 * kRows>(shared_.shares[Parity][lane_].values);
    Run<2> sum = 0;
    float squares = 0;
#pragma unroll
    for (int n = 0; n < 2 * kRows; ++n) {
      const float residual = residuals[n / 2][n % 2];
      squares = fmaf(residual, residual, squares);
      sum[n % 2] = fmaf(shares[n], residual, sum[n % 2]);
    }
    if (place_.owns_plane(plane)) residual_squares_ += squares;
    return plane_line<Uniform>(plane).share * sum;
  }

  DEVICE void store_coarse(int plane, const Run<2>& values) const {
    if (!job_.coarse_rhs || !place_.owns_row[0] || !place_.owns_plane(plane)) return;
    const Int3 parent = Dim == 3 ? Int3{place_.cell[0] >> 1, place_.cell[1] >> 1, plane >> 1}
                                 : Int3{place_.cell[0] >> 1, plane >> 1, 0};
    store_run(job_.coarse_rhs.data + job_.coarse_rhs.index(parent), values);
  }

  template <int Parity>
  DEVICE void share_active(int age) const {
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const int i = first_active(row, Parity);
      if (Dim == 3 && age < kStages) shared_.active[Parity][age][row][lane_] = {x_[age][row][i], x_[age][row][i + 2]};
    }
  }

  template <bool Uniform, int Parity>
  DEVICE void take_plane(int plane) {
    __pipeline_wait_prior(1);
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
#pragma unroll
      for (int age = kStages + 1; age > 0; --age) {
        x_[age][row] = x_[age - 1][row];
        b_[age][row] = b_[age - 1][row];
      }
      x_[0][row] = load_run<4>(shared_.x[Parity][row][lane_].values);
      const Quad& b = b_[0][row] = job_.rhs_scale * load_run<4>(shared_.rhs[Parity][row][lane_].values);
      // Only a pass from zero is asked for this sum.
      if (!Corrects && Residual && place_.owns_plane(plane))
        rhs_squares_ += b[0] * b[0] + b[1] * b[1] + b[2] * b[2] + b[3] * b[3];
    }
    if (Corrects) {
      if (Parity == 1) corrector_.take_plane((plane >> 1) + 2);
      corrector_.template add<Uniform, Parity>(plane, x_[0]);
    }
    fetch(plane + 2, Parity);
    share_active<Parity>(0);

    Residuals residuals;
#pragma unroll
    for (int stage = 1; stage <= kHalfSweeps; ++stage) {
      residuals = run_stage<Uniform, Parity>(stage, plane);
      share_active<Parity>(stage);
    }
#pragma unroll
    for (int row = 0; row < kRows; ++row)
      place_.store(job_.tiles, job_.to, row, plane - kHalfSweeps, x_[kHalfSweeps][row]);
    if constexpr (Residual) {
      const Run<2> second_colour = gather<Uniform, Parity>(plane - kHalfSweeps, residuals);
      restricted_ += gather<Uniform, Parity>(plane - kStages, run_stage<Uniform, Parity>(kStages, plane));
      if (Parity == 0) store_coarse(plane - kStages - 1, restricted_);  // that completes a pair of planes
      restricted_ = Parity == 0 ? second_colour : restricted_ + second_colour;
    }
    if (Dim == 3) __syncthreads();
  }

  const SmoothJob<T>& job_;
  const Place<Dim> place_;
  Shared& shared_;
  const int lane_;
  Corrector<Dim> corrector_;

  std::array<int, kRows> row_starts_;  // negative outside the grid
  const float2* west_;
  const float2* east_;
  std::array<const float2*, 2> across_;
  Coefficients columns_[4];
  Coefficients rows_[kRows];
  /// On a uniform plane: what a cell's own value counts in the residual, and what the residual counts in its update.
  Quad diagonals_[kRows];
  Quad gains_[kRows];

  /// Indexed by how many planes ago they arrived.
  Quad x_[kStages + 2][kRows] = {};
  Quad b_[kStages + 2][kRows] = {};
  Run<2> restricted_ = 0;
  float residual_squares_ = 0;
  float rhs_squares_ = 0;
};

}  // namespace plumebench::cuda
