// Single sweeps, the residual's norm, and copying.
#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/system.cuh"

namespace plumebench::cuda {
namespace {

/// Reads two values a cell and writes one.
template <int Dim, class T>
struct JacobiSweep {
  JacobiUpdate update;
  View<T> rhs;
  BoundedView<T> from;
  View<T> to;

  template <int N>
  DEVICE void operator()(const At<N>& at) const {
    const Run<N> b = rhs(at);
    Run<N> neighbours = 0;
    if (from.field) {
#pragma unroll
      for (int axis = 0; axis < Dim; ++axis) neighbours += from.next(at, axis, -1) + from.next(at, axis, 1);
    }
    to.store(at, update.add(update.source(b), neighbours));
  }
};

/// Relaxes one colour and copies the other. Reads two values a cell and writes one.
template <int Dim, class T>
struct RelaxColour {
  SystemView<Dim, T> system;
  View<T> from;
  View<T> to;
  int colour;
  float weight;

  DEVICE void operator()(const At<1>& at) const {
    float value = from.or_zero(at)[0];
    float divisor = system.level.shift;
#pragma unroll
    for (int axis = 0; axis < Dim; ++axis) divisor += system.level.coefficients(axis, at[axis]).divisor;
    const float change = weight * system.residual(from, at) * reciprocal(divisor);
    if ((at[0] + at[1] + at[2]) % 2 == colour && divisor != 0) value -= change;
    to.store(at, Run<1>(value));
  }
};

/// Reads two values a cell.
template <int Dim, class T>
struct SumResidual {
  SystemView<Dim, T> system;
  View<T> x;
  Sums sums;

  DEVICE float operator()(const At<1>& at) const {
    const float residual = system.residual(x, at);
    return residual * residual;
  }
};

template <class T>
struct CopyValues {
  View<T> from;
  View<T> to;

  DEVICE void operator()(const At<1>& at) const { to.store(at, from(at)); }
};

constexpr int kWordsAThread = 4;

struct WordCopy {
  const uint4* from;
  uint4* to;
  int count;
};

/// Padding included.
__global__ void __launch_bounds__(kCellThreads) copy_words(const __grid_constant__ WordCopy job, Turn turn) {
  if (!turn.await()) return;
  const auto index = [&](int k) {
    return static_cast<int>((blockIdx.x * kWordsAThread + k) * kCellThreads + threadIdx.x);
  };
  uint4 words[kWordsAThread];
#pragma unroll
  for (int k = 0; k < kWordsAThread; ++k) {
    if (index(k) < job.count) words[k] = job.from[index(k)];
  }
#pragma unroll
  for (int k = 0; k < kWordsAThread; ++k) {
    if (index(k) < job.count) job.to[index(k)] = words[k];
  }
}

}  // namespace

Launch prepare(Device& device, const Jacobi& pass) {
  const Operator& op = pass.system.level.op;
  if (pass.sweeps > 1) return op.grid.dimensions == 2 ? prepare_patches(device, pass) : prepare_pipeline(device, pass);
  return with_storage(op.grid, pass.to, [&]<int Dim, class T>() {
    const JacobiSweep<Dim, T> work{JacobiUpdate(pass.system),
                                   {device, pass.system.rhs},
                                   {device, {pass.from, op.ghosts}, op.grid},
                                   {device, pass.to}};
    return over_cells<kFullRun<T>>(device, work, op.grid.cells);
  });
}

Launch prepare(Device& device, const HalfSweep& pass) {
  return with_storage(pass.system.level.op.grid, pass.to, [&]<int Dim, class T>() {
    const RelaxColour<Dim, T> work{
        {device, pass.system}, {device, pass.from}, {device, pass.to}, pass.colour, static_cast<float>(pass.weight)};
    return over_runs<1>(device, work, pass.to.extent);
  });
}

Launch prepare(Device& device, const Smooth& pass) {
  return pass.system.level.op.grid.dimensions == 2 ? prepare_patches(device, pass) : prepare_pipeline(device, pass);
}

Launch prepare(Device& device, const Measure& pass) {
  return with_storage(pass.system.level.op.grid, pass.system.rhs, [&]<int Dim, class T>() {
    const SumResidual<Dim, T> work{{device, pass.system}, {device, pass.x}, {device, pass.squares}};
    return over_runs<1>(device, work, pass.system.rhs.extent);
  });
}

Launch prepare(Device& device, const Copy& pass) {
  if (device.tuned()) {
    const auto count = static_cast<int>(padded_count(pass.to) * bytes_per_value(pass.to.format) / sizeof(uint4));
    const WordCopy job{device.memory.data<uint4>(pass.from), device.memory.data<uint4>(pass.to), count};
    return launch_of(device, copy_words, {dim3(ceil_div(count, kWordsAThread * kCellThreads)), kCellThreads}, job);
  }
  return with_stored_type(pass.to, [&]<class T>(T) {
    return over_runs<1>(device, CopyValues<T>{{device, pass.from}, {device, pass.to}}, pass.to.extent);
  });
}

}  // namespace plumebench::cuda
