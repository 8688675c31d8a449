// Transform: a small matrix product along one axis. Its fields fit in the cache, so it is bound by latency.
#include "cuda/kernels/cells.cuh"

namespace plumebench::cuda {
namespace {

struct TransformCell {
  int axis;
  View<float> matrix;
  View<float> from;
  View<float> to;
  View<float> factors;

  DEVICE void operator()(const At<1>& at) const {
    const int output = axis == 0 ? at[0] : axis == 1 ? at[1] : at[2];
    float sum = 0;
    for (int i = 0; i < matrix.extent[1]; ++i)
      sum += matrix.data[i * matrix.pitch + output] * from(at.with(axis, i))[0];
    to.store(at, factors ? sum * factors(at) : sum);
  }
};

constexpr int kTile = 32;
constexpr int kTileThreads = kTile / 4 * kTile / 2;

/// `to[r][x] = sum over k of left[r][k] * right[k][x]`, for each of a batch. Along x the field is on the left, and
/// along another axis on the right.
struct Product {
  const float* left;
  const float* right;
  const float* factors;
  float* to;
  int rows;
  int columns;  // of the padded row
  int terms;
  int left_pitch;
  int right_pitch;
  int to_pitch;
  int batch_stride;
};

/// Starts to copy `lines` rows of one tile's width, with zeros where the source has none.
DEVICE void fetch_panel(float* to, int to_pitch, const float* from, int from_pitch, int lines, int present_lines,
                        int present_width) {
  const int x = 4 * threadIdx.x;
  if (x >= present_width) present_lines = 0;
#pragma unroll 4
  for (int line = threadIdx.y; line < lines; line += kTile / 2) {
    const bool present = line < present_lines;
    copy_or_zero_async(*reinterpret_cast<float4*>(to + (line * to_pitch + x)),
                       from + (present ? line * from_pitch + x : 0), present);
  }
}

/// A block fetches both of its panels at once, and a thread then sums two rows of four cells. The matrix is stored
/// [input][output], so on the left it is transposed.
template <bool AlongX>
__global__ void __launch_bounds__(kTileThreads) multiply(const __grid_constant__ Product p, Turn turn) {
  extern __shared__ __align__(16) float panels[];
  const int terms = ceil_div(p.terms, kTile) * kTile;
  const int left_pitch = AlongX ? terms + 4 : kTile;
  float* right = panels;
  float* left = panels + terms * kTile;
  const int first_row = blockIdx.x * kTile;
  const int first_column = blockIdx.y * kTile;
  const int batch = blockIdx.z * p.batch_stride;

  const auto fetch_right = [&] {
    fetch_panel(right, kTile, p.right + batch + first_column, p.right_pitch, terms, p.terms, p.columns - first_column);
  };
  // No kernel writes the matrix.
  bool wanted = false;
  if (AlongX) {
    fetch_right();
    wanted = turn.await();
    for (int first = 0; first < terms; first += kTile) {
      fetch_panel(left + first, left_pitch, p.left + (first_row * p.left_pitch + first), p.left_pitch, kTile,
                  p.rows - first_row, p.terms - first);
    }
  } else {
    fetch_panel(left, kTile, p.left + first_row, p.left_pitch, terms, p.terms, p.left_pitch - first_row);
    wanted = turn.await();
    fetch_right();
  }
  __pipeline_commit();

  const int row = 2 * threadIdx.y;
  const int column = 4 * threadIdx.x;
  const auto present = [&](int r) { return first_row + row + r < p.rows && first_column + column < p.columns; };
  const auto index = [&](int r) { return batch + (first_row + row + r) * p.to_pitch + first_column + column; };
  Run<4> factors[2];
  for (int r = 0; r < 2; ++r) factors[r] = p.factors != nullptr && present(r) ? load_run<4>(p.factors + index(r)) : 1;
  __pipeline_wait_prior(0);
  if (!wanted) return;  // asked so late that the answer costs no time
  __syncthreads();

  Run<4> sums[2] = {0, 0};
#pragma unroll 4
  for (int first = 0; first < terms; first += 4) {
    Run<4> along[2];
    if (AlongX) {
      for (int r = 0; r < 2; ++r) along[r] = load_run<4>(left + (row + r) * left_pitch + first);
    }
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      const Run<4> values = load_run<4>(right + (first + k) * kTile + column);
      const Run<2> weights =
          AlongX ? Run<2>::of([&](int r) { return along[r][k]; }) : load_run<2>(left + (first + k) * kTile + row);
      for (int r = 0; r < 2; ++r) sums[r] += weights[r] * values;
    }
  }
  for (int r = 0; r < 2; ++r) {
    if (present(r)) store_run(p.to + index(r), factors[r] * sums[r]);
  }
}

}  // namespace

Launch prepare(Device& device, const Transform& pass) {
  const TransformCell cell{
      pass.axis, {device, pass.matrix}, {device, pass.from}, {device, pass.to}, {device, pass.factors}};
  if (!device.tuned()) return over_runs<1>(device, cell, pass.to.extent);

  const auto [nx, ny, nz] = pass.to.extent;
  const int pitch = cell.to.pitch;
  const int stride = pass.axis == 2 ? pitch * ny : pitch;
  const bool along_x = pass.axis == 0;
  const Product product{.left = (along_x ? cell.from : cell.matrix).data,
                        .right = (along_x ? cell.matrix : cell.from).data,
                        .factors = cell.factors.data,
                        .to = cell.to.data,
                        .rows = along_x ? ny * nz : pass.to.extent[pass.axis],
                        .columns = pitch,
                        .terms = pass.to.extent[pass.axis],
                        .left_pitch = cell.matrix.pitch,
                        .right_pitch = stride,
                        .to_pitch = stride,
                        .batch_stride = pass.axis == 2 ? pitch : pitch * ny};
  const dim3 blocks(ceil_div(product.rows, kTile), ceil_div(pitch, kTile), along_x ? 1 : pass.axis == 1 ? nz : ny);
  const std::size_t shared_bytes = (2 * ceil_div(product.terms, kTile) * kTile + 4) * kTile * sizeof(float);
  Launch launch = launch_of(device, along_x ? multiply<true> : multiply<false>,
                            {blocks, dim3(kTile / 4, kTile / 2), shared_bytes}, product);
  if (nz == 1) return launch;
  // In 3D each takes about 1 µs longer if it overlaps the one before.
  return [&device, launch = std::move(launch)] {
    device.follows_kernel = false;
    launch();
  };
}

}  // namespace plumebench::cuda
