// Any number of 2D Jacobi sweeps in one trip through memory: two values a cell read and one written, for all of them.
#include "cuda/kernels/jacobi.cuh"

namespace plumebench::cuda {
namespace {

/// Four values on their way from memory. Nothing is done to them before they are needed, since that would wait for
/// them.
using Fetched = uint4;

/// Loads `Rows` rows of both inputs, each from `start_of(row)`. An absent `from` leaves `x` as it is.
template <int Rows, class T, class Start>
DEVICE void fetch(const Columns& columns, const JacobiJob<T>& job, const Start& start_of, Fetched (&x)[Rows],
                  Fetched (&rhs)[Rows]) {
  const auto each_row = [&](const auto& load) {
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      load(rhs[row], job.rhs, start_of(row));
      if (job.from != nullptr) load(x[row], job.from, start_of(row));
    }
  };
  if (columns.straight) {
    each_row([&](Fetched& to, const T* field, int start) {
      using Whole = std::conditional_t<sizeof(T) == 2, uint2, uint4>;
      reinterpret_cast<Whole&>(to) = *reinterpret_cast<const Whole*>(field + (start + columns.images[0].index));
    });
  } else {
    each_row([&](Fetched& to, const T* field, int start) {
      const auto value = [&](int i) {
        return reinterpret_cast<const Bits<T>*>(field)[start + columns.images[i].index];
      };
      to = {value(0), value(1), value(2), value(3)};
    });
  }
}

template <class T>
DEVICE Quad values_of(const Columns& columns, Fetched words) {
  constexpr unsigned kLowHalves = 0x5410;
  if (sizeof(T) == 2 && !columns.straight)
    words = {__byte_perm(words.x, words.y, kLowHalves), __byte_perm(words.z, words.w, kLowHalves)};
  return load_run<4>(reinterpret_cast<const T*>(&words));
}

template <class T, int Rows>
__global__ void __launch_bounds__(kPatchThreads) jacobi_patch(const __grid_constant__ JacobiJob<T> job, Turn turn) {
  // Each thread's first and last row. Sweeps alternate between two copies, which saves a barrier.
  __shared__ Stored<float, 4> edges[2][2][kPatchThreads];
  const Tiles& tiles = job.tiles;
  const Place place(tiles, kWarp, Rows);
  if (!turn.await()) return;

  Quad x[Rows];
  Quad source[Rows];
  const auto load = [&](const Columns& columns, const auto& row_image) {
    Fetched stored_x[Rows] = {};
    Fetched stored_rhs[Rows] = {};
    fetch(
        columns, job, [&](int row) { return row_image(row).index * tiles.row_stride; }, stored_x, stored_rhs);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const Quad signs = columns.signs(row_image(row).sign);
      x[row] = signs * values_of<T>(columns, stored_x[row]);
      source[row] = job.update.source(signs * values_of<T>(columns, stored_rhs[row]));
    }
  };
  // Working out images costs as much as several sweeps, so a warp that lies in the grid does without.
  const int y = place.cell[1];
  if (place.corner[0] >= 0 && place.corner[0] + 4 * kWarp <= tiles.cells[0] && y >= 0 && y + Rows <= tiles.cells[1]) {
    load(Columns::inside(place.cell[0]), [&](int row) { return Image{y + row, 1}; });
  } else {
    load(Columns::of<true>(job, place.cell[0]), [&](int row) { return job.template image_of<true>(1, y + row); });
  }

  prefetch_later_patch(tiles, Rows, job.rhs, job.from);

  const int thread = threadIdx.x;
  const int thread_above = max(thread - kWarp, 0);
  const int thread_below = min(thread + kWarp, static_cast<int>(blockDim.x) - 1);
#pragma unroll 1
  for (int sweep = 0; sweep < job.sweeps; ++sweep) {
    auto& [firsts, lasts] = edges[sweep % 2];
    store_run(firsts[thread].values, x[0]);
    store_run(lasts[thread].values, x[Rows - 1]);
    Run<6> wide[Rows + 1];
#pragma unroll
    for (int row = 0; row < Rows; ++row) wide[row] = widened(x[row]);
    __syncthreads();
    wide[Rows] = narrow(load_run<4>(firsts[thread_below].values));
    Run<5> above = diagonal_sums(narrow(load_run<4>(lasts[thread_above].values)), wide[0]);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const Run<5> below = diagonal_sums(wide[row], wide[row + 1]);
      x[row] = job.update.add(source[row], four_neighbours(above, below));
      above = below;
    }
  }

#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    if (place.owns_row(row)) store_run(job.to + place.index(tiles, row), place.padded(tiles, x[row]));
  }
}

}  // namespace

Launch prepare_patches(Device& device, const Jacobi& pass) {
  return with_stored_type(pass.to, [&]<class T>(T) {
    return over_patches(device, JacobiJob<T>(device, pass), pass,
                        [](auto rows) { return jacobi_patch<T, decltype(rows)::value>; });
  });
}

}  // namespace plumebench::cuda
