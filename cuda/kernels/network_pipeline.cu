// NetworkSmooth in 3D. On the way down it reads a value and a code a cell and writes one; on the way up it reads two.
//
// Inactive cells hold zero, so a cell's neighbours are simply added up, and only its divisor differs. From zero the
// first half-sweep needs no neighbours, and is done as a plane arrives. That leaves both halves of the cycle with the
// same four stages, of which the last relaxes on the way up and takes the residual on the way down. As in smoother.cuh,
// when plane z arrives stage s works on plane z - s, and all of them on the same cells of the tile.
#include "cuda/kernels/codes.cuh"
#include "cuda/kernels/sums.cuh"
#include "cuda/kernels/tile.cuh"

namespace plumebench::cuda {
namespace {

constexpr int kStages = kNetworkReach;
constexpr int kRows = 2;
constexpr int kThreads = kPipelineThreads;

struct Job {
  const unsigned short* codes;
  const float* rhs;
  const float* from;
  float* to;
  View<float> coarse;  // the correction, or the right-hand side
  Sums sums;
  float rhs_scale;
  float shift;
  float weight;
  Tiles tiles;
};

/// Of one warp: the two planes that are on their way from memory.
struct Arriving {
  Stored<float, 4> rhs[2][kRows][kWarp];
  Stored<float, 4> x[2][kRows][kWarp];
  Codes<4> codes[2][kRows][kWarp];
  float2 correction[2][kWarp];
};

/// By parity, stage and row: each thread's active cells, with a border of zeros around the tile.
using Exchange = float2[2][kStages][kRows][bordered_slots(kThreads)];
constexpr int kExchangeInWarps = ceil_div(sizeof(Exchange), sizeof(Arriving));

template <bool Up>
class HalfCycle {
 public:
  DEVICE explicit HalfCycle(const Job& job)
      : job_(job),
        place_(job.tiles, job.tiles.tiling.lanes, kRows),
        arriving_(shared_of_thread<Arriving>(threadIdx.x)),
        exchange_(reinterpret_cast<Exchange&>(shared_of_thread<Arriving>(blockDim.x))),
        lane_(threadIdx.x % kWarp),
        width_(job.tiles.tiling.lanes + 1),
        slot_((place_.in_tile[1] + 1) * width_ + place_.in_tile[0]) {}

  DEVICE void run(Turn turn) {
    const int column = job_.tiles.grid_index(0, place_.cell[0]);
    const int y = job_.tiles.grid_index(1, place_.cell[1]);
    const bool present = column >= 0 && y >= 0 && place_.in_tile[1] < job_.tiles.tiling.rows;
    rows_present_ = present ? min(job_.tiles.cells[1] - y, kRows) : 0;
    start_ = y * job_.tiles.row_stride + column;
    coarse_start_ = (y >> 1) * job_.coarse.pitch + (column >> 1);
    for (int i = threadIdx.x; i < static_cast<int>(sizeof(Exchange) / sizeof(float2)); i += blockDim.x)
      (&exchange_[0][0][0][0])[i] = {};
    __syncthreads();
    if (!turn.await()) return;

    const int first = place_.planes.begin - kStages;
    fetch(first, 0);
    fetch(first + 1, 1);
    for (int plane = first; plane < place_.planes.end + kStages; plane += 2) {
      take_plane<0>(plane);
      take_plane<1>(plane + 1);
    }
    __pipeline_wait_prior(0);
    job_.sums.publish(place_.owns_row(0) ? sum_ : 0);
  }

 private:
  DEVICE void fetch(int plane, int parity) {
    const int z = plane < place_.planes.end + kStages ? job_.tiles.grid_index(2, plane) : -1;
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const bool present = z >= 0 && row < rows_present_;
      const int index = present ? z * job_.tiles.plane_stride + start_ + row * job_.tiles.row_stride : 0;
      copy_or_zero_async(arriving_.codes[parity][row][lane_], job_.codes + index, present);
      copy_or_zero_async(arriving_.rhs[parity][row][lane_], job_.rhs + index, present);
      if (Up) copy_or_zero_async(arriving_.x[parity][row][lane_], job_.from + index, present);
    }
    if (Up) {
      const bool present = z >= 0 && rows_present_ > 0 && job_.coarse;
      copy_or_zero_async(arriving_.correction[parity][lane_], present ? coarse_at(z) : job_.from, present);
    }
    __pipeline_commit();
  }

  DEVICE float* coarse_at(int plane) const {
    return job_.coarse.data + ((plane >> 1) * job_.coarse.extent[1] * job_.coarse.pitch + coarse_start_);
  }

  template <int Parity>
  DEVICE void arrive() {
    __pipeline_wait_prior(1);
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
#pragma unroll
      for (int age = kStages + 1; age > 0; --age) {
        x_[age][row] = x_[age - 1][row];
        b_[age][row] = b_[age - 1][row];
        gain_[age][row] = gain_[age - 1][row];
      }
      Codes<4> codes;
      copy_whole(codes, arriving_.codes[Parity][row][lane_]);
      const Quad gain =
          Quad::of([&](int i) { return job_.weight * reciprocal(node_code::divisor(codes[i]) + job_.shift); });
      gain_[0][row] = codes.select(node_code::kActive, gain, 0);
      b_[0][row] = job_.rhs_scale * load_run<4>(arriving_.rhs[Parity][row][lane_].values);
      if (Up) {
        const Run<2> parents = load_run<2>(&arriving_.correction[Parity][lane_].x);
        const Quad corrected =
            load_run<4>(arriving_.x[Parity][row][lane_].values) + Quad::of([&](int i) { return parents[i / 2]; });
        x_[0][row] = codes.select(node_code::kActive, corrected, 0);
      } else {
        x_[0][row] =
            Quad::of([&](int i) { return (i + row + Parity) % 2 == 0 ? -gain_[0][row][i] * b_[0][row][i] : 0; });
      }
    }
  }

  /// Gives the sums of the active cells' residuals after it, for the two coarse cells.
  template <int Parity>
  DEVICE Run<2> run_stage(int stage) {
    const auto& others = exchange_[1 - Parity][stage - 1];
    Run<2> residuals = 0;
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const int first = (row + Parity) % 2;
      Quad& own = x_[stage][row];
      const float outer = first == 0 ? others[row][slot_ - 1].y : others[row][slot_ + 1].x;
      const float2 across = others[1 - row][row == 0 ? slot_ - width_ : slot_ + width_];
#pragma unroll
      for (int k = 0; k < 2; ++k) {
        const int i = first + 2 * k;
        const float along_x = (i == 0 ? outer : own[max(i - 1, 0)]) + (i == 3 ? outer : own[min(i + 1, 3)]);
        const float along_y = x_[stage][1 - row][i] + (k == 0 ? across.x : across.y);
        // The next plane's value comes last, since the stage before has only just made it.
        const float excess = (along_x + along_y + (x_[stage + 1][row][i] - b_[stage][row][i])) + x_[stage - 1][row][i];
        const float gain = gain_[stage][row][i];
        if (Up || stage < kStages) own[i] = fmaf(gain, excess, (1 - job_.weight) * own[i]);
        if (gain != 0) residuals[k] += fmaf(job_.weight * reciprocal(gain), own[i], -excess);
      }
    }
    return residuals;
  }

  template <int Parity>
  DEVICE void take_plane(int plane) {
    arrive<Parity>();
    fetch(plane + 2, Parity);
    run_stage<Parity>(1);
    run_stage<Parity>(2);
    const Run<2> next_plane = run_stage<Parity>(3);
    restricted_ += run_stage<Parity>(4);

    const int done = plane - kStages;
    if (!Up && Parity == 1 && job_.coarse && place_.owns_row(0) && place_.planes.holds(done - 1)) {
      store_run(coarse_at(done), static_cast<float>(restriction_weight(3)) * restricted_);
    }
    restricted_ = Parity == 1 ? next_plane : restricted_ + next_plane;
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      if (place_.owns_row(row) && place_.planes.holds(done)) {
        store_run(job_.to + place_.index(job_.tiles, row, done), x_[kStages][row]);
#pragma unroll
        for (int i = 0; i < 4; ++i) {
          const float b = b_[kStages][row][i];
          if (Up || gain_[kStages][row][i] != 0) sum_ = fmaf(Up ? x_[kStages][row][i] : b, b, sum_);
        }
      }
      const int i = (row + Parity) % 2;
#pragma unroll
      for (int age = 0; age < kStages; ++age)
        exchange_[Parity][age][row][slot_] = {x_[age][row][i], x_[age][row][i + 2]};
    }
    __syncthreads();
  }

  const Job& job_;
  const Place place_;
  Arriving& arriving_;
  Exchange& exchange_;
  const int lane_;
  const int width_;
  const int slot_;
  int rows_present_;
  int start_;
  int coarse_start_;

  /// Indexed by how many planes ago they arrived. `gain_` is the weight over the divisor, or zero if inactive.
  Quad x_[kStages + 2][kRows] = {};
  Quad b_[kStages + 2][kRows] = {};
  Quad gain_[kStages + 2][kRows] = {};
  Run<2> restricted_ = 0;
  float sum_ = 0;  // the product on the way up, and otherwise the right-hand side's squares
};

template <bool Up>
__global__ void __launch_bounds__(kThreads, 1) network_pipeline(const __grid_constant__ Job job, Turn turn) {
  HalfCycle<Up>(job).run(turn);
}

}  // namespace

bool has_pipeline(const NetworkSmooth& pass) {
  constexpr int kLeastWarps = 4;
  return can_tile(pass) && device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) >
                               (kExchangeInWarps + kLeastWarps) * static_cast<int>(sizeof(Arriving));
}

Launch prepare(Device& device, const NetworkSmooth& pass) {
  const Job job{device.memory.data<unsigned short>(pass.system.network.codes),
                device.memory.data<float>(pass.system.rhs),
                device.memory.data<float>(pass.from),
                device.memory.data<float>(pass.to),
                {device, pass.from ? pass.correction : pass.coarse_rhs},
                {device, pass.from ? pass.product : pass.rhs_squares},
                static_cast<float>(pass.system.rhs_scale),
                static_cast<float>(pass.system.network.shift),
                static_cast<float>(pass.weight)};
  return over_pipelines<Arriving>(device, pass.from ? network_pipeline<true> : network_pipeline<false>, job, pass,
                                  {.threads = kThreads}, kExchangeInWarps);
}

}  // namespace plumebench::cuda
