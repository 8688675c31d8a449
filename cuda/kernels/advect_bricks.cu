// The costliest kind of Advect gathers 15 cubes of velocity a cell. A block keeps the velocity around its brick of
// cells in shared memory, continued beyond the sides, where a cube's corners are at constant distances and need no
// clamping. A brick whose flow is too fast to stay within the halo, or that is near a solid, samples memory instead.

#include "cuda/kernels/carry.cuh"
#include "solvers/tiling.hpp"

namespace plumebench::cuda {
namespace {

constexpr Int3 kBrick = {kWarp, 8, 8};
constexpr int kThreadPlanes = 2;
constexpr int kThreads = kBrick[0] * kBrick[1] * kThreadPlanes;
constexpr int kHalo = 2;
constexpr int kHaloX = 4;  // whole quads

// A row holds the three components side by side. Its length is a multiple of the banks, so that lanes which sample
// different rows do not collide.
constexpr int kWidth = kBrick[0] + 2 * kHaloX;
constexpr int kHeight = kBrick[1] + 2 * kHalo;
constexpr int kDepth = kBrick[2] + 2 * kHalo;
constexpr int kRowStride = ceil_div(3 * kWidth, kWarp) * kWarp;
constexpr int kPlaneStride = kRowStride * kHeight;
constexpr int kBytes = kPlaneStride * kDepth * sizeof(float);

/// In `Calm` flow no trace goes as far as a cell. A cube then has the cell's own sample at one corner, and its other
/// corners lie on the side of each axis that the offset's sign gives. Many are at hand from the start of the trace.
template <bool Calm>
struct BrickFlow {
  static constexpr bool kCheap = true;

  unsigned address;  // in shared memory, of the cell's own u

  static DEVICE float load(unsigned at, int component, const Int3& steps) {
    const int distance = component * kWidth + steps[0] + steps[1] * kRowStride + steps[2] * kPlaneStride;
    return static_cast<const float*>(__cvta_shared_to_generic(at))[distance];
  }

  DEVICE float near(int component, const Int3& steps) const { return load(address, component, steps); }

  static constexpr DEVICE int bytes_along(int axis) {
    return sizeof(float) * (axis == 0 ? 1 : axis == 1 ? kRowStride : kPlaneStride);
  }

  /// Gives the corners of the cube at an offset, for a trace from the place of component `of`.
  DEVICE auto locate(int component, const Offset& offset, int of, Offset& fractions) const
    requires Calm
  {
    Int3 known;
    Int3 bytes;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      known[axis] = (component == axis ? 1 : 0) - (of == axis ? 1 : 0);
      bytes[axis] = known[axis] != 0 ? 0 : offset[axis] < 0 ? -bytes_along(axis) : bytes_along(axis);
      fractions[axis] = fabsf(offset[axis]);
    }
    return [=, own = address](int i, int j, int k) {
      return load(own + i * bytes[0] + j * bytes[1] + k * bytes[2], component,
                  {i * known[0], j * known[1], k * known[2]});
    };
  }

  DEVICE auto locate(int component, const Offset& offset, int /*of*/, Offset& fractions) const
    requires(!Calm)
  {
    // An address, read as a float, is a subnormal number, which adds exactly. That spares conversions.
    float first = __uint_as_float(address);
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const unsigned stride = bytes_along(axis);
      const float below = floorf(offset[axis]);
      fractions[axis] = offset[axis] - below;
      asm("fma.rn.f32 %0, %1, %2, %0;" : "+f"(first) : "f"(below), "f"(__uint_as_float(stride)));  // never flushes
    }
    return [=](int i, int j, int k) { return load(__float_as_uint(first), component, {i, j, k}); };
  }

  DEVICE float sample(int component, const Offset& offset, int of) const {
    Offset fractions;
    const auto corners = locate(component, offset, of, fractions);
    return multilinear<3>(corners, fractions);
  }

  DEVICE Range range(int component, const Offset& offset) const {
    Offset fractions;
    const auto corners = locate(component, offset, component, fractions);
    return range_of<3>(corners, fractions);
  }
};

/// A thread copies one quad of every plane. Gives the largest of their magnitudes, as bits, by which a NaN is large.
template <class V>
DEVICE unsigned fill(float* brick, const V& velocity, const Int3& corner, int thread) {
  constexpr int kQuads = kWidth / 4;
  const int quad = thread % kQuads;
  const int row = thread / kQuads % kHeight;
  const int component = thread / (kQuads * kHeight);
  if (component >= 3) return 0;
  const View<typename V::Value> field = velocity[component];
  const auto image = [&](int axis, int index) {
    return wrap_or_clamp(index, field.extent[axis], velocity.periodic[axis]);
  };
  const int x = corner[0] - kHaloX + 4 * quad;
  const int y = image(1, corner[1] - kHalo + row);

  unsigned fastest = 0;
  const auto copy = [&](const auto& quad_in) {
    constexpr int kBatch = kDepth / 2;
#pragma unroll 1
    for (int first = 0; first < kDepth; first += kBatch) {
      Run<4> quads[kBatch];
#pragma unroll
      for (int k = 0; k < kBatch; ++k) quads[k] = quad_in(image(2, corner[2] - kHalo + first + k));
#pragma unroll
      for (int k = 0; k < kBatch; ++k) {
#pragma unroll
        for (int i = 0; i < 4; ++i) fastest = max(fastest, __float_as_uint(quads[k][i]) << 1);
        store_run(brick + (first + k) * kPlaneStride + row * kRowStride + component * kWidth + 4 * quad, quads[k]);
      }
    }
  };
  if (x >= 0 && x + 3 < field.extent[0]) {
    copy([&](int z) { return field(At<4>{{x, y, z}}); });
  } else {
    copy([&](int z) { return Run<4>::of([&](int i) { return field(At<1>{{image(0, x + i), y, z}})[0]; }); });
  }
  return fastest >> 1;
}

/// Asks for the fields of a brick that starts soon, a row a thread, so that it need not wait for memory.
template <class Work>
DEVICE void prefetch_later_brick(const Work& work, int blocks_ahead, int thread) {
  constexpr Int3 kSize = kBrick;
  constexpr int kRows = kSize[1] * kSize[2];
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x + blocks_ahead;
  const int n = thread / kRows;
  if (n >= 3 + work.scalar_count) return;
  // The velocity's halo reaches into planes that no brick has read yet.
  const At<1> at{{static_cast<int>(block % gridDim.x) * kSize[0],
                  static_cast<int>(block / gridDim.x % gridDim.y) * kSize[1] + thread % kSize[1],
                  static_cast<int>(block / gridDim.x / gridDim.y) * kSize[2] + thread % kRows / kSize[1] + kHalo}};
  const auto field = n < 3 ? work.velocity[n] : work.scalar_inputs[n - 3];
  if (at.within(field.extent)) prefetch_to_l2(field.data + field.index(at.cell));
}

template <class Work>
struct BrickJob {
  Work work;
  int blocks_ahead;
  /// The speeds from which a trace may leave the halo, and go as far as a cell.
  float limit;
  float calm_limit;
};

template <class Work>
__global__ void __launch_bounds__(kThreads, 2) advect_bricks(const __grid_constant__ BrickJob<Work> job, Turn turn) {
  const Work& work = job.work;
  extern __shared__ __align__(16) float brick[];
  constexpr Int3 kSize = kBrick;
  const Int3 corner = {static_cast<int>(blockIdx.x) * kSize[0], static_cast<int>(blockIdx.y) * kSize[1],
                       static_cast<int>(blockIdx.z) * kSize[2]};
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  if (!turn.await()) return;

  const int thread = (threadIdx.z * kSize[1] + y) * kSize[0] + x;
  const auto each_cell = [&](const auto& carry) {
#pragma unroll 1
    for (int z = threadIdx.z; z < kSize[2]; z += kThreadPlanes)
      carry(At<1>{{corner[0] + x, corner[1] + y, corner[2] + z}}, z);
  };
  bool near_solid = false;
  if constexpr (Work::kWalled) {
    each_cell(
        [&](const At<1>& at, int /*z*/) { near_solid |= work.components[0].from.walls.clearance(at) <= kHalo + 1; });
  }
  const bool has_cells = At<1>{corner}.within(work.velocity.cells);
  const unsigned fastest = has_cells ? fill(brick, work.velocity, corner, thread) : 0;
  const auto all_under = [&](float limit) {
    return has_cells && __syncthreads_and(fastest < __float_as_uint(limit) && !near_solid) != 0;
  };
  const bool calm = all_under(job.calm_limit);
  const bool in_brick = calm || all_under(job.limit);
  prefetch_later_brick(work, job.blocks_ahead, thread);
  if (!in_brick) return each_cell([&](const At<1>& at, int /*z*/) { work(at); });
  const auto carry_in = [&]<class Flow>(Flow /*kind*/) {
    each_cell([&](const At<1>& at, int z) {
      const float* own = brick + (z + kHalo) * kPlaneStride + (y + kHalo) * kRowStride + x + kHaloX;
      work.carry(Flow{static_cast<unsigned>(__cvta_generic_to_shared(own))}, at);
    });
  };
  calm ? carry_in(BrickFlow<true>{}) : carry_in(BrickFlow<false>{});
}

}  // namespace

template <class Pass>
Launch prepare_bricks(Device& device, const Pass& whole) {
  const Advect& pass = advect_of(whole);
  if (!device.tuned() || !suits_bricks(pass)) return {};
  // An index is wrapped only once.
  const bool wraps = std::ranges::min(pass.velocity.grid.cells) >= kHaloX;
  if (!wraps || device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) < kBytes) return {};
  return with_stored_type(pass.velocity_to[0], [&]<class T>(T) {
    const VelocityView<3, true, T> velocity(device, pass.velocity);
    return with_exact_carry<true>(device, whole, velocity, [&]<class Work>(const Work& work) {
      const Int3 samples = velocity.samples();
      const dim3 blocks(ceil_div(samples[0], kBrick[0]), ceil_div(samples[1], kBrick[1]),
                        ceil_div(samples[2], kBrick[2]));

      allow_shared_memory(advect_bricks<Work>, kBytes);
      return launch_of(
          device, advect_bricks<Work>, {blocks, dim3(kBrick[0], kBrick[1], kThreadPlanes), kBytes},
          BrickJob<Work>{work, device_attribute(cudaDevAttrMultiProcessorCount),
                         static_cast<float>(fastest_within(pass, kHalo)), static_cast<float>(fastest_within(pass, 1))});
    });
  });
}

template Launch prepare_bricks(Device& device, const Advect& pass);
template Launch prepare_bricks(Device& device, const Sharpen& pass);

}  // namespace plumebench::cuda
