// The instances of the fused smoother: every kind of multigrid's two sweeps, and runs of bare sweeps.
#include "cuda/kernels/smooth.cuh"

namespace plumebench::cuda {
namespace {

constexpr int kCycleSweeps = 2;

/// As many as the registers hold.
template <int Dim>
constexpr int kMostSweeps = Dim == 2 ? 8 : 3;

template <int Dim, class T, int Sweeps, bool Corrects, bool Residual>
__global__ void __launch_bounds__(kTileThreads<Dim>, Dim == 2 ? 12 : 1)
    smooth(const __grid_constant__ SmoothJob<T> job) {
  Smoother<Dim, T, Sweeps, Corrects, Residual>(job).run();
}

template <int Dim, class T, int Sweeps, bool Corrects = false, bool Residual = false>
Launch prepare_instance(Device& device, const Smooth& pass) {
  using Kernel = Smoother<Dim, T, Sweeps, Corrects, Residual>;
  const SmoothJob<T> job{.level = {device, pass.system.level},
                         .rhs = device.memory.data<T>(pass.system.rhs),
                         .from = device.memory.data<T>(pass.from),
                         .to = device.memory.data<T>(pass.to),
                         .correction = {device, pass.correction},
                         .coarse_rhs = {device, pass.coarse_rhs},
                         .sums = {device, pass.residual_squares, pass.rhs_squares},
                         .rhs_scale = static_cast<float>(pass.system.rhs_scale),
                         .weight = static_cast<float>(pass.weight)};
  return over_tiles<Dim>(device, smooth<Dim, T, Sweeps, Corrects, Residual>, job, pass.system.level.op.grid,
                         {.reach = Kernel::kStages}, sizeof(typename Kernel::Shared), Dim == 3 ? 1 : 0);
}

}  // namespace

bool has_fused_kernel(const Smooth& pass) {
  if (!can_pipeline(pass) || (pass.rhs_squares && (pass.correction || !takes_residual(pass)))) return false;
  if (pass.sweeps == kCycleSweeps) return true;
  const bool flat = pass.system.level.op.grid.dimensions == 2;
  const bool bare = !pass.correction && !takes_residual(pass);
  return bare && (pass.sweeps == 1 || pass.sweeps == (flat ? kMostSweeps<2> : kMostSweeps<3>));
}

Launch prepare(Device& device, const Smooth& pass) {
  return with_storage(pass.system.level.op.grid, pass.to, [&]<int Dim, class T>() {
    if (pass.sweeps == 1) return prepare_instance<Dim, T, 1>(device, pass);
    if (pass.sweeps != kCycleSweeps) return prepare_instance<Dim, T, kMostSweeps<Dim>>(device, pass);
    if (takes_residual(pass)) {
      return pass.correction ? prepare_instance<Dim, T, kCycleSweeps, true, true>(device, pass)
                             : prepare_instance<Dim, T, kCycleSweeps, false, true>(device, pass);
    }
    return pass.correction ? prepare_instance<Dim, T, kCycleSweeps, true>(device, pass)
                           : prepare_instance<Dim, T, kCycleSweeps>(device, pass);
  });
}

}  // namespace plumebench::cuda
