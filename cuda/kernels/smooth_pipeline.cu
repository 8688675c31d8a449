// The instances of the 3D smoother: every kind of multigrid's two sweeps, and runs of bare sweeps.
#include "cuda/kernels/smoother.cuh"

namespace plumebench::cuda {
namespace {

/// With more, the kernels of a multigrid cycle would spill registers.
constexpr int threads_for(int sweeps) { return sweeps == 2 ? 256 : kPipelineThreads; }

constexpr int kCycleSweeps = 2;
/// As many as the registers hold.
constexpr int kMostSweeps = 3;
/// Unrolling the longest kernel spares it the moves that age its planes, but only long columns repay the longer code.
constexpr std::size_t kLeastCellsUnrolled = 1 << 22;

template <class T, class Kernel, int Threads>
__global__ void __launch_bounds__(Threads, 1) smooth_pipeline(const __grid_constant__ SmoothJob<T> job, Turn turn) {
  __shared__ typename Kernel::Planes planes;
  Kernel(job, planes).run(turn);
}

template <class T, int Sweeps, bool Corrects = false, bool Residual = false, int Unroll = 1>
Launch prepare_instance(Device& device, const Smooth& pass) {
  using Kernel = Smoother<T, Sweeps, Corrects, Residual, Unroll>;
  return over_pipelines<typename Kernel::Shared>(device, smooth_pipeline<T, Kernel, threads_for(Sweeps)>,
                                                 SmoothJob<T>(device, pass), pass,
                                                 {.threads = threads_for(Sweeps), .max_planes = kMostSmoothPlanes}, 1);
}

}  // namespace

bool has_pipeline(const Smooth& pass) {
  if (!can_tile(pass) || (pass.rhs_squares && (pass.correction || !takes_residual(pass)))) return false;
  const bool bare = !pass.correction && !takes_residual(pass);
  return pass.sweeps == kCycleSweeps || (bare && pass.sweeps <= kMostSweeps);
}

Launch prepare_pipeline(Device& device, const Smooth& pass) {
  if (!has_pipeline(pass)) throw Unsupported("no CUDA kernel was compiled for this smooth");
  return with_stored_type(pass.to, [&]<class T>(T) {
    if (pass.sweeps == 1) return prepare_instance<T, 1>(device, pass);
    if (pass.sweeps == kMostSweeps) return prepare_instance<T, kMostSweeps>(device, pass);
    if (takes_residual(pass)) {
      if (pass.correction && cell_count(grid_of(pass).cells) >= kLeastCellsUnrolled)
        return prepare_instance<T, kCycleSweeps, true, true, 3>(device, pass);
      return pass.correction ? prepare_instance<T, kCycleSweeps, true, true>(device, pass)
                             : prepare_instance<T, kCycleSweeps, false, true>(device, pass);
    }
    return pass.correction ? prepare_instance<T, kCycleSweeps, true>(device, pass)
                           : prepare_instance<T, kCycleSweeps>(device, pass);
  });
}

}  // namespace plumebench::cuda
