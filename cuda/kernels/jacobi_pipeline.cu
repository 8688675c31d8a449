// Several 3D Jacobi sweeps in one trip through memory: two values a cell read and one written, for all of them.
//
// Each sweep is a stage that lags the one before by a plane. A stage keeps its last plane, and the partial update of
// that plane, which lacks only the neighbour in the next.
#include "cuda/kernels/jacobi.cuh"

namespace plumebench::cuda {
namespace {

constexpr int kRows = 2;

/// Of one warp. The first index of each array is the plane's parity.
template <class T, int Sweeps>
struct Shared {
  /// Each stage's latest plane, for the threads above and below.
  Stored<float, 4> rows[2][Sweeps][kRows][kWarp];
  /// Two planes are on their way from memory at any time, and take no registers meanwhile.
  Stored<T, 4> x[2][kRows][2 * kWarp];
  Stored<T, 4> rhs[2][kRows][2 * kWarp];
};

/// The images of a thread's columns lie in one quad of memory, or near a side in two, for which it has two slots.
class Quads {
 public:
  DEVICE explicit Quads(const Columns& columns)
      : first_(columns.images[0].index & ~3), second_(columns.images[3].index & ~3) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const int index = columns.images[i].index;
      places_ |= (((index & ~3) == first_ ? 0 : 4 * kWarp) + (index & 3)) << 8 * i;
    }
  }

  /// Zeros unless `present`.
  template <class T>
  DEVICE void fetch(Stored<T, 4>* slots, const T* field, int start, bool present) const {
    copy_or_zero_async(slots[0], field + (start + first_), present);
    if (second_ != first_) copy_or_zero_async(slots[kWarp], field + (start + second_), present);
  }

  /// `Straight` if the columns are the thread's own.
  template <bool Straight, class T>
  DEVICE Quad values(const Stored<T, 4>* slots) const {
    const T* first = reinterpret_cast<const T*>(slots);
    return Straight ? load_run<4>(first)
                    : Quad::of([&](int i) { return static_cast<float>(first[places_ >> 8 * i & 0xff]); });
  }

 private:
  int first_;
  int second_;

  unsigned places_ = 0;  // a byte for each column
};

template <class T, int Sweeps, bool Signed>
__global__ void __launch_bounds__(kPipelineThreads, 1)
    jacobi_pipeline(const __grid_constant__ JacobiJob<T> job, Turn turn) {
  const Tiles& tiles = job.tiles;
  const int lanes = tiles.tiling.lanes;
  const Place place(tiles, lanes, kRows);
  const auto columns = Columns::of<Signed>(job, place.cell[0]);
  const std::array rows = {job.template image_of<Signed>(1, place.cell[1]),
                           job.template image_of<Signed>(1, place.cell[1] + 1)};

  const Quads quads(columns);
  auto& own = shared_of_thread<Shared<T, Sweeps>>(threadIdx.x);
  const int lane = threadIdx.x % kWarp;
  const auto fetch = [&](int plane, int parity) {
    const int plane_start = job.template image_of<Signed>(2, plane).index * tiles.plane_stride;
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const int start = plane_start + rows[row].index * tiles.row_stride;
      quads.fetch(&own.rhs[parity][row][lane], job.rhs, start, true);
      quads.fetch(&own.x[parity][row][lane], job.from != nullptr ? job.from : job.rhs, start, job.from != nullptr);
    }
    __pipeline_commit();
  };
  const auto shared_row = [&](int thread, int copy, int stage, int row) {
    return shared_of_thread<Shared<T, Sweeps>>(thread).rows[copy][stage][row][thread % kWarp].values;
  };
  const int thread = threadIdx.x;
  const int thread_above = max(thread - lanes, 0);
  const int thread_below = min(thread + lanes, static_cast<int>(blockDim.x) - 1);

  if (!turn.await()) return;
  fetch(place.planes.begin - Sweeps, 0);
  fetch(place.planes.begin - Sweeps + 1, 1);

  Quad last[Sweeps][kRows] = {};
  Quad partial[Sweeps][kRows] = {};
  Quad source[Sweeps][kRows] = {};
  for (int first = place.planes.begin - Sweeps; first < place.planes.end + Sweeps; first += 2) {
#pragma unroll
    for (int k = 0; k < 2; ++k) {
      const int plane = first + k;
      Quad x[kRows];
      Quad b[kRows];
      __pipeline_wait_prior(1);
      const auto arrive = [&]<bool Straight>(std::bool_constant<Straight>) {
#pragma unroll
        for (int row = 0; row < kRows; ++row) {
          const Quad signs = columns.signs(rows[row].sign * job.template image_of<Signed>(2, plane).sign);
          x[row] = signs * quads.template values<Straight>(&own.x[k][row][lane]);
          b[row] = job.update.source(signs * quads.template values<Straight>(&own.rhs[k][row][lane]));
        }
      };
      columns.straight ? arrive(std::true_type{}) : arrive(std::false_type{});
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
#pragma unroll
        for (int stage = 0; stage < Sweeps; ++stage) {
          const Quad updated = job.update.add(partial[stage][row], x[row]);
          const Quad earlier_b = source[stage][row];
          partial[stage][row] = last[stage][row];
          last[stage][row] = x[row];
          source[stage][row] = b[row];
          store_run(shared_row(thread, k, stage, row), x[row]);
          x[row] = updated;
          b[row] = earlier_b;
        }
      }
      // Whatever branches is kept together, so that the compiler can mix all of the rest.
      fetch(plane + 2, k);
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        if (place.owns_row(row) && place.planes.holds(plane - Sweeps)) {
          store_run(job.to + place.index(tiles, row, plane - Sweeps), place.padded(tiles, x[row]));
        }
      }
      __syncthreads();
#pragma unroll
      for (int stage = 0; stage < Sweeps; ++stage) {
        const Run<6> upper = widened(last[stage][0]);
        const Run<6> lower = widened(last[stage][1]);
        const Run<5> sums[] = {diagonal_sums(narrow(load_run<4>(shared_row(thread_above, k, stage, 1))), upper),
                               diagonal_sums(upper, lower),
                               diagonal_sums(lower, narrow(load_run<4>(shared_row(thread_below, k, stage, 0))))};
#pragma unroll
        for (int row = 0; row < kRows; ++row) {
          partial[stage][row] =
              job.update.add(source[stage][row], partial[stage][row] + four_neighbours(sums[row], sums[row + 1]));
        }
      }
    }
  }
  __pipeline_wait_prior(0);
}

}  // namespace

bool has_pipeline(const Jacobi& pass) { return can_tile(pass) && pass.sweeps <= 4; }

Launch prepare_pipeline(Device& device, const Jacobi& pass) {
  return with_stored_type(pass.to, [&]<class T>(T) {
    return with_constant<2, 3, 4>(pass.sweeps, [&]<int Sweeps>(std::integral_constant<int, Sweeps>) {
      const auto kernel = has_signed_images(pass.system.level.op) ? jacobi_pipeline<T, Sweeps, true>
                                                                  : jacobi_pipeline<T, Sweeps, false>;
      return over_pipelines<Shared<T, Sweeps>>(device, kernel, JacobiJob<T>(device, pass), pass,
                                               {.threads = kPipelineThreads, .rows_in_warps = true});
    });
  });
}

}  // namespace plumebench::cuda
