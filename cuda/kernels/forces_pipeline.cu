// Forces in 3D: buoyancy, vorticity and confinement in one trip through memory. Five values a cell are read and three
// are written, where the separate passes move 21.
//
// A thread holds one row of four cells. When plane z arrives it gets its buoyancy, z - 1 its curl, and z - 2 its force.
// Neighbours in y come through shared memory a plane late, so `v` is finished on plane z - 3.
#include "cuda/kernels/forces.cuh"
#include "cuda/kernels/tile.cuh"

namespace plumebench::cuda {
namespace {

template <class V>
struct ForcesJob {
  V from;
  V to;
  BuoyancyView<typename V::Value> buoyancy;
  float gain;
  Tiles tiles;
};

enum Exchanged { kAcceleration, kV, kCentreU, kCentreW, kMagnitude, kForceY, kExchanged };

constexpr int kInputs = 5;

struct SharedRows {
  /// Planes alternate between two copies, which saves a barrier.
  Stored<float, 4> rows[2][kExchanged][kWarp];
  /// The thread's own velocity on the latest planes, which waits here for its force.
  Stored<float, 4> waiting[4][3][kWarp];
};

/// The latest `Count` planes of a quantity, newest first.
template <int Count>
struct Recent {
  Quad planes[Count] = {};

  DEVICE const Quad& operator[](int age) const { return planes[age]; }
  DEVICE void push(const Quad& newest) {
#pragma unroll
    for (int age = Count - 1; age > 0; --age) planes[age] = planes[age - 1];
    planes[0] = newest;
  }
};

DEVICE Quad from_west(const Quad& row) {
  const float outer = __shfl_up_sync(kWholeWarp, row[3], 1);
  return Quad::of([&](int i) { return i == 0 ? outer : row[max(i - 1, 0)]; });
}

DEVICE Quad from_east(const Quad& row) {
  const float outer = __shfl_down_sync(kWholeWarp, row[0], 1);
  return Quad::of([&](int i) { return i == 3 ? outer : row[min(i + 1, 3)]; });
}

template <class V>
class Pipe {
 public:
  DEVICE explicit Pipe(const ForcesJob<V>& job)
      : job_(job), velocity_(job.from), place_(job.tiles, job.tiles.tiling.lanes, 1) {
    const int thread = threadIdx.x;
    const int lanes = job.tiles.tiling.lanes;
    const auto slot = [](int of) { return &shared_of_thread<SharedRows>(of).rows[0][0][of % kWarp]; };
    own_ = slot(thread);
    across_ = {slot(thread < lanes ? thread : thread - lanes),
               slot(thread + lanes < static_cast<int>(blockDim.x) ? thread + lanes : thread)};
#pragma unroll
    for (int n = 0; n < kShapes; ++n) {
      starts_[n] = input(n).index({image(input(n), 0, place_.cell[0]) & ~3, image(input(n), 1, place_.cell[1]), 0});
    }
  }

  DEVICE void run() {
    const int first = place_.planes.begin - kForcesReach;
    fetch(first);
    if (kStaggered) last_w_ = load_run<4>(address(2, image(velocity_[2], 2, first)));
    const int y = place_.cell[1];
    const bool outer_rows = __any_sync(kWholeWarp, y <= 0 || y >= velocity_.cells[1] - 1);
#pragma unroll 1
    for (int plane = first; plane < place_.planes.end + kForcesReach; ++plane) {
      const Arrived arrived = take(plane);
      __syncthreads();
      if (outer_rows || plane <= kForcesReach || plane >= velocity_.cells[2]) {
        advance<true>(plane, arrived);
      } else {
        advance<false>(plane, arrived);
      }
    }
  }

 private:
  using T = typename V::Value;
  using Slot = Stored<float, 4>;
  static constexpr bool kStaggered = V::kStaggered;
  /// The planes of the scalars are shaped like those of `w`.
  static constexpr int kShapes = 3;
  struct Arrived {
    Quad v;
    Quad acceleration;
  };

  DEVICE const View<T>& input(int n) const {
    return n < 3 ? velocity_[n] : n == 3 ? job_.buoyancy.density : job_.buoyancy.temperature;
  }

  DEVICE int image(const View<T>& field, int axis, int index) const {
    return wrap_or_clamp(index, field.extent[axis], velocity_.periodic[axis]);
  }

  DEVICE const T* address(int n, int plane) const {
    const int shape = min(n, kShapes - 1);
    return input(n).data + (input(shape).index({0, 0, plane}) + starts_[shape]);
  }

  /// Into registers: copying to shared memory gives these short rows half as much traffic again.
  DEVICE void fetch(int plane) {
    const int of_cells = image(velocity_[0], 2, plane);
    const int of_w = kStaggered ? image(velocity_[2], 2, plane + 1) : of_cells;  // a centre needs the face above it
#pragma unroll
    for (int n = 0; n < kInputs; ++n) {
      if (n < 4 || input(n))
        copy_whole(next_[n], *reinterpret_cast<const Stored<T, 4>*>(address(n, n == 2 ? of_w : of_cells)));
    }
  }

  static DEVICE float* exchanged(Slot* thread, int plane, Exchanged what) {
    return thread[((plane & 1) * kExchanged + what) * kWarp].values;
  }
  DEVICE float* waiting(int plane, int component) const {
    return own_[(2 * kExchanged + (plane & 3) * 3 + component) * kWarp].values;
  }

  /// Whether a lane has this index along an axis that has sides. Only `Outer` rows and planes are near those of y and
  /// z.
  template <bool Outer>
  DEVICE bool is_at(int axis, int plane, int lane, int index) const {
    if (axis > 0 && !Outer) return false;
    return !velocity_.periodic[axis] && (axis == 0   ? place_.cell[0] + lane
                                         : axis == 1 ? place_.cell[1]
                                                     : plane) == index;
  }

  /// Twice the central difference.
  template <bool Outer, class Rules>
  DEVICE Quad difference(int axis, int plane, const Rules& rules, const Quad& low, const Quad& own,
                         const Quad& high) const {
    return Quad::of([&](int i) {
      const bool first = (axis > 0 || i == 0) && is_at<Outer>(axis, plane, i, 0);
      const bool last = is_at<Outer>(axis, plane, i, velocity_.cells[axis] - 1);
      return (last ? rules.beyond(high_side(axis), own[i]) : high[i]) -
             (first ? rules.beyond(low_side(axis), own[i]) : low[i]);
    });
  }

  /// Takes twice the force.
  template <bool Outer>
  DEVICE void finish(int axis, int plane, const Quad& before, const Quad& own) const {
    const Quad sum = !kStaggered ? own + own : Quad::of([&](int i) {
      const bool first = (axis > 0 || i == 0) && is_at<Outer>(axis, plane, i, 0);
      return (first ? own[i] : before[i]) + (is_at<Outer>(axis, plane, i, velocity_.cells[axis]) ? before[i] : own[i]);
    });
    const Quad result = load_run<4>(waiting(plane, axis)) + 0.25F * job_.gain * sum;
    if (!place_.owns_row(0) || !place_.planes.holds(plane)) return;
    const At<4> at{{place_.cell[0], place_.cell[1], plane}};
    Outer || axis == 0 ? job_.to.store(axis, at, result) : job_.to[axis].store(at, result);
  }

  DEVICE Arrived take(int plane) {
    const auto loaded = [&](int n) { return next_[n].unpacked(); };
    const Quad u = loaded(0);
    const Quad w = loaded(2);
    const Arrived arrived{loaded(1), job_.buoyancy.acceleration(loaded(3), loaded(4))};
    fetch(plane + 1);
    centre_u_.push(kStaggered ? 0.5F * (u + from_east(u)) : u);
    centre_w_.push(kStaggered ? 0.5F * (last_w_ + w) : w);
    store_run(waiting(plane, 0), u);
    store_run(waiting(plane, 2), kStaggered ? last_w_ : w);
    last_w_ = w;
    if (kStaggered) {
      store_run(exchanged(own_, plane, kAcceleration), arrived.acceleration);
      store_run(exchanged(own_, plane, kV), arrived.v);
      store_run(exchanged(own_, plane, kForceY), force_y_);
    }
    store_run(exchanged(own_, plane, kCentreU), centre_u_[1]);
    store_run(exchanged(own_, plane, kCentreW), centre_w_[1]);
    store_run(exchanged(own_, plane, kMagnitude), magnitude_[0]);
    return arrived;
  }

  /// The curl, its magnitude and the force are all kept doubled.
  template <bool Outer>
  DEVICE void advance(int plane, const Arrived& arrived) {
    const auto across = [&](Exchanged what, int end) { return load_run<4>(exchanged(across_[end], plane, what)); };
    // Rows beyond a side were loaded from the last one, so the acceleration needs no case for it.
    const auto buoyant = [&](int end, const Quad& speed) {
      const Quad value = speed + 0.5F * (arrived.acceleration + across(kAcceleration, end));
      const int index = image(velocity_[1], 1, place_.cell[1] + end);
      return Quad::of([&](int i) { return Outer ? velocity_.unless_pinned(1, index, value[i]) : value[i]; });
    };
    const Quad v = kStaggered ? buoyant(0, arrived.v) : arrived.v + arrived.acceleration;
    centre_v_.push(kStaggered ? 0.5F * (v + buoyant(1, across(kV, 1))) : v);

    const Vector<4> curl = curl_of<3, 4>([&](int component, int axis) {
      const Recent<3>& centred = component == 0 ? centre_u_ : centre_v_;
      const Quad& own = component == 2 ? centre_w_[1] : centred[1];
      const Exchanged what = component == 0 ? kCentreU : kCentreW;
      return difference<Outer>(axis, plane - 1, velocity_.components[component].rules,
                               axis == 0   ? from_west(own)
                               : axis == 1 ? across(what, 0)
                                           : centred[2],
                               own,
                               axis == 0   ? from_east(own)
                               : axis == 1 ? across(what, 1)
                                           : centred[0]);
    });
    magnitude_.push(length(curl));

    const Quad& own = magnitude_[1];
    const Vector<4> slope = {
        difference<Outer>(0, plane - 2, NoGhosts{}, from_west(own), own, from_east(own)),
        difference<Outer>(1, plane - 2, NoGhosts{}, across(kMagnitude, 0), own, across(kMagnitude, 1)),
        difference<Outer>(2, plane - 2, NoGhosts{}, magnitude_[2], own, magnitude_[0])};
    const Vector<4> force = confinement<3>(slope, own + own, curl_);
    finish<Outer>(0, plane - 2, from_west(force[0]), force[0]);
    finish<Outer>(1, plane - 3, across(kForceY, 0), force_y_);
    finish<Outer>(2, plane - 2, force_z_, force[2]);
    store_run(waiting(plane, 1), v);
    curl_ = curl;
    force_y_ = force[1];
    force_z_ = force[2];
  }

  const ForcesJob<V>& job_;
  const V& velocity_;
  const Place place_;
  Slot* own_;
  std::array<Slot*, 2> across_;
  int starts_[kShapes];
  Stored<T, 4> next_[kInputs] = {};

  Recent<3> centre_u_;
  Recent<3> centre_v_;
  Recent<2> centre_w_;
  Recent<3> magnitude_;
  Vector<4> curl_ = {0, 0, 0};
  Quad last_w_ = 0;
  Quad force_y_ = 0;
  Quad force_z_ = 0;
};

template <class V>
__global__ void __launch_bounds__(kPipelineThreads, 1)
    forces_pipeline(const __grid_constant__ ForcesJob<V> job, Turn turn) {
  Pipe<V> pipe(job);
  if (turn.await()) pipe.run();
}

template <class V>
Launch prepare_layout(Device& device, const Forces& pass) {
  const ForcesJob<V> job{{device, pass.buoyancy.velocity},
                         {device, pass.result()},
                         {device, pass.buoyancy},
                         static_cast<float>(pass.gain)};
  return over_pipelines<SharedRows>(device, forces_pipeline<V>, job, pass,
                                    {.threads = kPipelineThreads, .rows_in_warps = true});
}

}  // namespace

Launch prepare(Device& device, const Forces& pass) {
  return with_stored_type(pass.velocity_to[0], [&]<class T>(T) {
    return pass.buoyancy.velocity.staggered ? prepare_layout<VelocityView<3, true, T>>(device, pass)
                                            : prepare_layout<VelocityView<3, false, T>>(device, pass);
  });
}

}  // namespace plumebench::cuda
