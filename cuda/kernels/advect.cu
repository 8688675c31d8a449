// Advect: reads and writes each field once. It is bound by its gathers, so a thread takes one cell even when tuned.
#include "cuda/kernels/carry.cuh"

namespace plumebench::cuda {
namespace {

/// Textures are laid out in blocks, so threads that use them are too.
template <int N, class Work>
__global__ void __launch_bounds__(kCellThreads)
    each_run_in_blocks(const __grid_constant__ CellJob<Work> job, Turn turn) {
  const At<N> at{{N * static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
                  static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y),
                  static_cast<int>(blockIdx.z * blockDim.z + threadIdx.z)}};
  if (turn.await() && at.within(job.end)) job.work(at);
}

template <int N, class Work>
Launch over_blocks(Device& device, const Work& work, const Int3& end) {
  const int planes = end[2] > 1 ? 4 : 1;
  const dim3 threads(kWarp / N, kCellThreads * N / (kWarp * planes), planes);
  const dim3 blocks(ceil_div(end[0], N * threads.x), ceil_div(end[1], threads.y), ceil_div(end[2], threads.z));
  return launch_of(device, each_run_in_blocks<N, Work>, {blocks, threads}, CellJob<Work>{.work = work, .end = end});
}

/// Copies the fields into their textures.
template <class V>
struct FillTextures {
  using T = typename V::Value;
  static constexpr int kMost = V::kDim + kMaxScalars;

  std::array<View<T>, kMost> fields;
  std::array<cudaSurfaceObject_t, kMost> surfaces;

  template <class Value>
  DEVICE void write(int field, const Value& value, const Int3& cell) const {
    const int byte = cell[0] * sizeof(T);
    V::kDim == 2 ? surf2Dwrite(value, surfaces[field], byte, cell[1])
                 : surf3Dwrite(value, surfaces[field], byte, cell[1], cell[2]);
  }

  DEVICE void operator()(const At<4>& at) const {
    using Whole = std::conditional_t<sizeof(T) == 2, uint2, uint4>;
    Whole quads[kMost];
#pragma unroll
    for (int i = 0; i < kMost; ++i) {
      if (at.within(fields[i].extent))
        quads[i] = *reinterpret_cast<const Whole*>(fields[i].data + fields[i].index(at.cell));
    }
#pragma unroll
    for (int i = 0; i < kMost; ++i) {
      if (!at.within(fields[i].extent)) continue;
      const int left = fields[i].extent[0] - at[0];
      if (left >= 4) write(i, quads[i], at.cell);
#pragma unroll
      for (int k = 0; k < 3 && left < 4 && k < left; ++k)
        write(i, reinterpret_cast<const Bits<T>*>(&quads[i])[k], {at[0] + k, at[1], at[2]});
    }
  }
};

template <bool Midpoint, class V>
Launch prepare_with_textures(Device& device, const Advect& pass, const V& velocity) {
  const Carry<V, TextureSampler<V::kDim, typename V::Value>, Midpoint> work(device, pass, velocity);
  const Launch carry = over_blocks<1>(device, work, velocity.samples());
  FillTextures<V> fill{};
  int slot = 0;
  for (const Field& field : access_of(pass).reads) {
    if (Texture::reads_in_place(field, pass.velocity.grid)) continue;
    fill.fields[slot] = {device, field};
    fill.surfaces[slot++] = device.texture_of(field, pass.velocity.grid).writer();
  }
  return [carry, fill_textures = slot > 0 ? over_blocks<4>(device, fill, velocity.samples()) : Launch(), &device] {
    if (fill_textures) fill_textures();
    device.follows_kernel = false;  // only a kernel's end is sure to make its writes visible to textures
    carry();
  };
}

}  // namespace

Launch prepare(Device& device, const Advect& pass) {
  if (Launch bricks = prepare_bricks(device, pass)) return bricks;
  return with_velocity(device, pass.velocity, [&](const auto& velocity) {
    return with_constant<true, false>(pass.midpoint, [&]<bool Midpoint>(std::bool_constant<Midpoint>) {
      if (pass.hardware) return prepare_with_textures<Midpoint>(device, pass, velocity);
      return with_exact_carry<Midpoint>(
          device, pass, velocity, [&](const auto& work) { return over_runs<1>(device, work, velocity.samples()); });
    });
  });
}

}  // namespace plumebench::cuda
