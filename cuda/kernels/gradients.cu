// The vector passes of conjugate gradients. Each recomputes its new vector at the neighbouring nodes, and so applies
// the operator to it without a second trip through memory.
#include "cuda/kernels/network.cuh"

namespace plumebench::cuda {
namespace {

/// Of two sums on the card. Zero if the divisor is.
struct Ratio {
  const float* dividend;
  const float* divisor;

  Ratio(const Device& device, const Field& first, const Field& second)
      : dividend(device.memory.data<float>(first)), divisor(device.memory.data<float>(second)) {}

  DEVICE float operator()() const { return *divisor != 0 ? *dividend / *divisor : 0; }
};

/// `base + factor * addend`, as a field of type T would hold it. Which of the two are present is compiled in, so
/// that all of a stencil's loads are in flight at once.
template <class T, bool HasBase, bool HasAddend>
struct Combination {
  const View<T>& base;
  const View<float>& addend;
  float factor;

  template <int N>
  DEVICE Run<N> operator()(const At<N>& at) const {
    const Run<N> value = HasBase ? base(at) : 0;
    if (!HasAddend) return value;
    const Run<N> more = addend(at);
    return Stored<T, N>::packed(Run<N>::of([&](int i) { return fmaf(factor, more[i], value[i]); })).unpacked();
  }
};

template <int N>
DEVICE Run<2> totals(const Run<N>& first, const Run<N>& second) {
  Run<2> sums = 0;
#pragma unroll
  for (int i = 0; i < N; ++i) sums += Run<2>::of([&](int k) { return k == 0 ? first[i] : second[i]; });
  return sums;
}

/// Reads two values and a code a node.
struct Multiplied {
  NetworkSystemView<3, float> system;
  View<float> x;
  Sums sums;

  template <int N>
  DEVICE Run<2> operator()(const At<N>& at) const {
    return totals(system.if_active(system.codes(at), x(at) * system.b(at)), Run<N>(0));
  }
};

/// Reads three values and a code a node, and writes one. `p . A p` is minus a sum of squares, one for each link.
template <int Dim, bool HasPrevious>
struct FindDirection {
  NetworkSystemView<Dim, float> system;
  View<float> preconditioned;
  View<float> previous;
  Ratio kept;
  View<float> to;
  Sums sums;

  template <int N>
  DEVICE Run<2> operator()(const At<N>& at) const {
    const Combination<float, true, HasPrevious> p{preconditioned, previous, HasPrevious ? kept() : 0};
    const Codes<N> code = system.codes(at);
    const Run<N> own = system.if_active(code, p(at));
    Run<N> squares = system.loss(code) * own * own;
#pragma unroll
    for (int axis = 0; axis < Dim; ++axis) {
      const Run<N> rise = system.rise(p, own, code, at, high_side(axis));
      squares += rise * rise;
    }
    const Run<N> slope = system.if_active(code, own * (HasPrevious || system.rhs ? system.b(at) : 0));
    to.store(at, own);
    return totals(slope, 0 - squares);
  }
};

/// Reads three values and a code a node, and writes two.
template <int Dim, class T, bool HasFrom, bool HasDirection>
struct TakeStep {
  NetworkSystemView<Dim, T> system;
  View<T> from;
  View<float> direction;
  Ratio length;
  View<T> to;
  View<float> residual;
  Sums sums;

  template <int N>
  DEVICE Run<2> operator()(const At<N>& at) const {
    const Combination<T, HasFrom, HasDirection> x{
        from, direction, HasDirection ? fminf(fmaxf(length(), 0), static_cast<float>(kLongestStep)) : 0};
    const Codes<N> code = system.codes(at);
    const Run<N> own = system.if_active(code, x(at));
    const Run<N> left =
        system.if_active(code, system.b(at) - (HasFrom || HasDirection ? system.coded_product(x, own, code, at) : 0));
    to.store(at, own);
    residual.store(at, left);
    return totals(left * left, own * own);
  }
};

template <class Make>
Launch with_presence(const Field& field, const Make& make) {
  return with_constant<true, false>(static_cast<bool>(field), make);
}

}  // namespace

Launch prepare(Device& device, const Dot& pass) {
  return over_cells<4>(device, Multiplied{{device, pass.system}, {device, pass.x}, {device, pass.product}},
                       pass.x.extent);
}

Launch prepare(Device& device, const Redirect& pass) {
  return with_dimensions(pass.system.network, [&]<int Dim>() {
    return with_presence(pass.previous, [&](auto previous) {
      const FindDirection<Dim, decltype(previous)::value> work{
          {device, pass.system},   {device, pass.preconditioned},
          {device, pass.previous}, {device, pass.product, pass.previous_product},
          {device, pass.to},       {device, pass.slope, pass.curvature}};
      return over_cells<4>(device, work, pass.preconditioned.extent);
    });
  });
}

Launch prepare(Device& device, const Descend& pass) {
  return with_storage(pass.system.network.grid, pass.system.rhs, [&]<int Dim, class T>() {
    return with_presence(pass.from, [&]<bool HasFrom>(std::bool_constant<HasFrom>) {
      return with_presence(pass.direction, [&]<bool HasDirection>(std::bool_constant<HasDirection>) {
        const TakeStep<Dim, T, HasFrom, HasDirection> work{{device, pass.system},
                                                           {device, pass.from},
                                                           {device, pass.direction},
                                                           {device, pass.slope, pass.curvature},
                                                           {device, pass.to},
                                                           {device, pass.residual},
                                                           {device, pass.squares, pass.solution_squares}};
        return over_cells<4>(device, work, pass.system.rhs.extent);
      });
    });
  });
}

}  // namespace plumebench::cuda
