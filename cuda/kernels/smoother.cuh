// Smooth in 3D: correction, red-black half-sweeps, restriction and norms in one trip through memory. Two values a cell
// are read and one is written.
//
// When plane z arrives, half-sweep s works on plane z - s. Colours alternate with both s and the plane, so all of the
// half-sweeps work on the same cells of the tile, the *active* ones, and read the others as the last plane left them.
// One more stage gives the first colour's residual; the second's follows from its last update.
#pragma once

#include "cuda/kernels/smooth_correction.cuh"

namespace plumebench::cuda {

constexpr int kMostSmoothPlanes = 256;

template <class T, int Sweeps, bool Corrects, bool Residual, int Unroll = 1>
class Smoother {
 public:
  static constexpr int kHalfSweeps = 2 * Sweeps;
  static constexpr int kStages = kHalfSweeps + (Residual ? 1 : 0);
  /// Planes read before the first that is written. They are taken in pairs, the odd one first.
  static constexpr int kLead = kStages | 1;

  /// Of one warp. The first index of each array is the plane's parity.
  struct Shared {
    /// Two planes are on their way from memory at any time, and take no registers meanwhile.
    Stored<T, 4> x[2][kRows][kWarp];
    Stored<T, 4> rhs[2][kRows][kWarp];
    /// Each stage's active cells, for the neighbours on the next plane. The warp after the last holds zeros.
    float2 active[2][kStages][kRows][kWarp];
    /// What each active cell counts in its parent's average.
    Stored<float, 4> shares[2][kWarp];
    typename Corrector<T>::Shared correction;
  };

  /// What the block needs to know about a plane, from kLead + kStages before its first.
  struct alignas(16) Plane {
    float low;
    float high;
    float divisor;
    float diagonal;
    Interpolation weights;
    float share;
    int start;  // negative outside the grid
  };
  using Planes = Plane[kMostSmoothPlanes + 3 * kLead + 4];

  DEVICE Smoother(const SmoothJob<T>& job, Planes& planes)
      : job_(job),
        place_(job.tiles, job.tiles.tiling.lanes, kRows),
        shared_(shared_of_thread<Shared>(threadIdx.x)),
        planes_(planes),
        lane_(threadIdx.x % kWarp),
        corrector_(job, shared_.correction) {}

  DEVICE void run(Turn turn) {
    const int first = place_.planes.begin - kLead;
    set_up_coefficients();
    if (Corrects) corrector_.set_up(place_);
    set_up_neighbours();
    if (!turn.await()) return;
    if (Corrects) corrector_.fetch(first >> 1);
    fetch(first, 1);
    if (Corrects) {
      __pipeline_wait_prior(0);
      corrector_.take(first >> 1);
      __pipeline_commit();
    }
    fetch(first + 1, 0);

#pragma unroll Unroll
    for (int plane = first; plane < place_.planes.end + kStages; plane += 2) {
      take_plane<1>(plane);
      take_plane<0>(plane + 1);
    }
    __pipeline_wait_prior(0);
    job_.sums.publish(place_.owns_row(0) ? residual_squares_ : 0, place_.owns_row(0) ? rhs_squares_ : 0);
  }

 private:
  /// Of the active cells: two of the first row, then two of the second.
  using Residuals = Quad;

  /// Of the first active cell of a row; the other is two further on.
  static constexpr DEVICE int first_active(int row, int parity) { return (row + parity + 1) % 2; }

  DEVICE const Plane& plane_at(int plane) const { return planes_[plane - place_.planes.begin + kLead + kStages]; }

  DEVICE void set_up_coefficients() {
    const Tiles& tiles = job_.tiles;
    for (int n = threadIdx.x; n < tiles.tiling.stride[2] + 3 * kLead + 4; n += blockDim.x) {
      const int plane = place_.planes.begin - kLead - kStages + n;
      const Coefficients line = job_.line(2, plane);
      planes_[n] = {line.low,
                    line.high,
                    line.divisor,
                    line.low + line.high,
                    job_.interpolation(2, plane),
                    4 * line.share,
                    max(tiles.grid_index(2, plane), -1) * tiles.plane_stride};
    }
    const int column = tiles.grid_index(0, place_.cell[0]);
#pragma unroll
    for (int i = 0; i < 4; ++i) columns_[i] = job_.line(0, place_.cell[0] + i);
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const int y = tiles.grid_index(1, place_.cell[1] + row);
      row_starts_[row] = column < 0 || y < 0 ? -1 : y * tiles.row_stride + column;
      rows_[row] = job_.line(1, place_.cell[1] + row);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        shared_.shares[(i + row + 1) % 2][lane_].values[2 * row + i / 2] = rows_[row].share * columns_[i].share;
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
    const int start = plane_at(plane).start;
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const bool present = (start | row_starts_[row]) >= 0;
      const int index = present ? start + row_starts_[row] : 0;
      copy_or_zero_async(shared_.rhs[parity][row][lane_], job_.rhs + index, present);
      if (Corrects || job_.from != nullptr)
        copy_or_zero_async(shared_.x[parity][row][lane_], job_.from + index, present);
    }
    __pipeline_commit();
  }

  /// Runs one stage on the active cells, and gives their residuals after it.
  template <Form F, int Parity>
  DEVICE Residuals run_stage(int stage, int plane) {
    const Quad of_plane = load_run<4>(&plane_at(plane - stage).low);
    const Coefficients along{of_plane[0], of_plane[1], of_plane[2]};
    Residuals residuals;
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const auto exchanged = [&](const float2* neighbour, int its_row) {
        return neighbour[(((1 - Parity) * kStages + stage - 1) * kRows + its_row) * kWarp];
      };
      const Quad& own = x_[stage][row];
      const float outer = first_active(row, Parity) == 0 ? exchanged(west_, row).y : exchanged(east_, row).x;
      const float2 across = exchanged(across_[row], 1 - row);
      const Coefficients& line = rows_[row];
      const float row_diagonal = (line.low + line.high + job_.level.shift) + of_plane[3];
      const float row_divisor = line.divisor + along.divisor;
#pragma unroll
      for (int k = 0; k < 2; ++k) {
        const int i = first_active(row, Parity) + 2 * k;
        const Coefficients& column = columns_[i];
        const float self = own[i];
        const float inner = x_[stage][1 - row][i];
        const float other = k == 0 ? across.x : across.y;
        const float diagonal = row_diagonal + (column.low + column.high);
        float residual = fmaf(F == Form::differences ? job_.level.shift : diagonal, self, b_[stage][row][i]);
        residual = less_neighbours<F>(residual, column, i == 0 ? outer : own[max(i - 1, 0)], self,
                                      i == 3 ? outer : own[min(i + 1, 3)]);
        residual = less_neighbours<F>(residual, line, row == 0 ? other : inner, self, row == 0 ? inner : other);
        residual = less_neighbours<F>(residual, along, x_[stage + 1][row][i], self, x_[stage - 1][row][i]);
        if (stage <= kHalfSweeps) {
          float updated = fmaf(-reciprocal(row_divisor + column.divisor), residual, self);
          // The residual must be that of the values as they are stored.
          if (Residual && stage >= kHalfSweeps - 1) updated = as_stored<T>(updated);
          x_[stage][row][i] = updated;
          residual = fmaf(diagonal, updated - self, residual);
        }
        residuals[2 * row + k] = residual;
      }
    }
    return residuals;
  }

  /// Adds the active cells' residuals on a plane to the norm, and gives their part of the two coarse cells.
  template <int Parity>
  DEVICE Run<2> gather(int plane, const Residuals& residuals) {
    const Quad shares = load_run<4>(shared_.shares[Parity][lane_].values);
    Run<2> sum = 0;
    float squares = residual_squares_;
#pragma unroll
    for (int n = 0; n < 4; ++n) {
      squares = fmaf(residuals[n], residuals[n], squares);
      sum[n % 2] = fmaf(shares[n], residuals[n], sum[n % 2]);
    }
    if (place_.planes.holds(plane)) residual_squares_ = squares;
    return plane_at(plane).share * sum;
  }

  DEVICE void store_coarse(int plane, const Run<2>& values) const {
    if (!job_.coarse_rhs || !place_.owns_row(0) || !place_.planes.holds(plane)) return;
    store_run(job_.coarse_rhs.data + job_.coarse_rhs.index({place_.cell[0] >> 1, place_.cell[1] >> 1, plane >> 1}),
              values);
  }

  template <int Parity>
  DEVICE void take_plane(int plane) {
    __pipeline_wait_prior(1);
    if (Corrects && Parity == 1) corrector_.take((plane >> 1) + 1);
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
#pragma unroll
      for (int age = kStages + 1; age > 0; --age) {
        x_[age][row] = x_[age - 1][row];
        b_[age][row] = b_[age - 1][row];
      }
      x_[0][row] = load_run<4>(shared_.x[Parity][row][lane_].values);
      if (Corrects) x_[0][row] = corrector_.corrected(x_[0][row], row, plane, plane_at(plane).weights);
      const Quad& b = b_[0][row] = job_.rhs_scale * load_run<4>(shared_.rhs[Parity][row][lane_].values);
      // Only a pass from zero is asked for this sum.
      if (!Corrects && Residual && place_.planes.holds(plane))
        rhs_squares_ += b[0] * b[0] + b[1] * b[1] + b[2] * b[2] + b[3] * b[3];
    }
    fetch(plane + 2, Parity);

#pragma unroll
    for (int stage = 1; stage <= kHalfSweeps - (Residual ? 1 : 0); ++stage)
      run_stage<Form::weighted_sum, Parity>(stage, plane);
    if constexpr (Residual) {
      const Run<2> second_colour =
          gather<Parity>(plane - kHalfSweeps, run_stage<Form::differences, Parity>(kHalfSweeps, plane));
      restricted_ += gather<Parity>(plane - kStages, run_stage<Form::differences, Parity>(kStages, plane));
      if (Parity == 0) store_coarse(plane - kStages - 1, restricted_);  // that completes a pair of planes
      restricted_ = Parity == 0 ? second_colour : restricted_ + second_colour;
    }

    // These stores come last, or every load of the stages would have to wait for the one before it.
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      if (place_.owns_row(row) && place_.planes.holds(plane - kHalfSweeps)) {
        store_run(job_.to + ((plane - kHalfSweeps) * job_.tiles.plane_stride + row_starts_[row]), x_[kHalfSweeps][row]);
      }
      const int i = first_active(row, Parity);
#pragma unroll
      for (int age = 0; age < kStages; ++age)
        shared_.active[Parity][age][row][lane_] = {x_[age][row][i], x_[age][row][i + 2]};
    }
    __syncthreads();
  }

  const SmoothJob<T>& job_;
  const Place place_;
  Shared& shared_;
  Planes& planes_;
  const int lane_;
  const Corrector<T> corrector_;

  int row_starts_[kRows];  // negative outside the grid
  const float2* west_;
  const float2* east_;
  std::array<const float2*, kRows> across_;
  Coefficients columns_[4];
  Coefficients rows_[kRows];

  /// Indexed by how many planes ago they arrived.
  Quad x_[kStages + 2][kRows] = {};
  Quad b_[kStages + 2][kRows] = {};
  Run<2> restricted_ = 0;
  float residual_squares_ = 0;
  float rhs_squares_ = 0;
};

}  // namespace plumebench::cuda
