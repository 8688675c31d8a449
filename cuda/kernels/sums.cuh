// Sums over a launch: in fp32 within a block, and in fp64 from there.
#pragma once

#include "cuda/kernels/launch.cuh"

namespace plumebench::cuda {

DEVICE float over_warp(float term) {
#pragma unroll
  for (int distance = kWarp / 2; distance > 0; distance /= 2) term += __shfl_xor_sync(kWholeWarp, term, distance);
  return term;
}

struct Sums {
  Tally* tally;
  std::array<float*, 2> totals;

  /// Either field may be absent.
  Sums(Device& device, const Field& first, const Field& second = {})
      : tally(device.memory.tally()), totals{device.memory.data<float>(first), device.memory.data<float>(second)} {}

  /// Every thread of the launch must call it. The last block to finish writes the totals.
  DEVICE void publish(float first, float second = 0) const {
    if (totals[0] == nullptr && totals[1] == nullptr) return;
    __shared__ float of_warps[2][kWarp];
    const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    const int warps = blockDim.x * blockDim.y * blockDim.z / kWarp;
    const float terms[2] = {over_warp(first), over_warp(second)};
    if (thread % kWarp == 0) {
      for (int k = 0; k < 2; ++k) of_warps[k][thread / kWarp] = terms[k];
    }
    __syncthreads();
    if (thread >= kWarp) return;
    for (int k = 0; k < 2; ++k) {
      const float sum = over_warp(thread < warps ? of_warps[k][thread] : 0);
      if (thread == 0 && totals[k] != nullptr) atomicAdd(&tally->sums[k], static_cast<double>(sum));
    }
    if (thread != 0) return;

    __threadfence();
    const unsigned last = gridDim.x * gridDim.y * gridDim.z - 1;
    if (atomicInc(&tally->finished_blocks, last) != last) return;
    __threadfence();
#pragma unroll
    for (int k = 0; k < 2; ++k) {
      if (totals[k] == nullptr) continue;
      *totals[k] = __longlong_as_double(atomicExch(reinterpret_cast<unsigned long long*>(&tally->sums[k]), 0));
    }
  }
};

}  // namespace plumebench::cuda
