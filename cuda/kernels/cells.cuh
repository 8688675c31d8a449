// The frame of a kernel that does the same at every cell. The work is a struct, called with a run's place.
#pragma once

#include "cuda/kernels/run.cuh"
#include "cuda/kernels/sums.cuh"

namespace plumebench::cuda {

constexpr int kCellThreads = 256;

template <class Work>
struct CellJob {
  Work work;
  Int3 begin;
  Int3 end;
  int runs_in_row;
  int planes_a_thread;
};

/// Work that has a member `sums` returns its run's term, or a Run of two.
template <class Work>
concept Summing = requires(Work work) { work.sums; };

/// A plane's runs are numbered row by row, so that a row which is no multiple of a warp leaves no lanes idle.
template <int N, class Work>
__global__ void __launch_bounds__(kCellThreads) each_run(const __grid_constant__ CellJob<Work> job, Turn turn) {
  const unsigned run = blockIdx.x * blockDim.x + threadIdx.x;
  const int x = job.begin[0] + N * static_cast<int>(run % job.runs_in_row);
  const int y = job.begin[1] + static_cast<int>(run / job.runs_in_row);
  const int z = job.begin[2] + static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y) * job.planes_a_thread;
  if (!turn.await()) return;
  if constexpr (Summing<Work>) {
    decltype(job.work(At<N>{})) sum = 0;
    const int end = y < job.end[1] ? min(z + job.planes_a_thread, job.end[2]) : 0;
    for (int plane = z; plane < end; ++plane) sum += job.work(At<N>{{x, y, plane}});
    if constexpr (std::is_same_v<decltype(sum), float>) {
      job.work.sums.publish(sum);
    } else {
      job.work.sums.publish(sum[0], sum[1]);
    }
  } else if (y < job.end[1] && z < job.end[2]) {
    job.work(At<N>{{x, y, z}});
  }
}

template <int N, class Work>
Launch over_runs(Device& device, const Work& work, const Int3& end, const Int3& begin = {}) {
  const int runs_in_row = ceil_div(end[0] - begin[0], N);
  const int planes = end[2] - begin[2];
  // Blocks queue up to add their sums, so those of a large grid take several planes.
  const int planes_a_thread = Summing<Work> && cell_count(end) >= (1 << 22) ? 8 : 1;
  const int depth = planes > 1 ? 2 : 1;
  const dim3 threads(kCellThreads / depth, depth);
  const dim3 blocks(ceil_div(runs_in_row * (end[1] - begin[1]), threads.x), ceil_div(planes, depth * planes_a_thread));
  return launch_of(device, each_run<N, Work>, {blocks, threads},
                   CellJob<Work>{work, begin, end, runs_in_row, planes_a_thread});
}

/// In runs of `Tuned` cells, or of one if the kernels are plain.
template <int Tuned, class Work>
Launch over_cells(Device& device, const Work& work, const Int3& extent) {
  return device.tuned() ? over_runs<Tuned>(device, work, extent) : over_runs<1>(device, work, extent);
}

/// The run that fills a 16-byte access.
template <class T>
constexpr int kFullRun = 16 / sizeof(T);

/// Of the lanes that lie in the row.
template <int N>
DEVICE float sum_of_squares(const Run<N>& run, const At<N>& at, const Int3& extent) {
  float sum = 0;
#pragma unroll
  for (int i = 0; i < N; ++i) sum += at[0] + i < extent[0] ? run[i] * run[i] : 0;
  return sum;
}

}  // namespace plumebench::cuda
