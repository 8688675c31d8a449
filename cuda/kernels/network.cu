// The plain passes of a multigrid cycle among solids.
#include "cuda/kernels/network.cuh"

namespace plumebench::cuda {
namespace {

/// A thread follows its listed nodes' records one after another, so only a large level gains from longer runs.
template <class Work>
Launch over_nodes(Device& device, const Work& work, const Int3& extent) {
  return cell_count(extent) >= (1 << 19) ? over_cells<4>(device, work, extent) : over_runs<1>(device, work, extent);
}

/// Reads two values and a code a node, and writes one.
template <int Dim, class T>
struct RelaxNodes {
  NetworkSystemView<Dim, T> system;
  View<T> from;
  View<T> to;
  int colour;
  float weight;

  template <int N>
  DEVICE void operator()(const At<N>& at) const {
    const Codes<N> code = system.codes(at);
    const Run<N> own = from.or_zero(at);
    const Run<N> b = system.b(at);
    const Equations<N> node = system.equations(from, own, code, at, colour);
    to.store(at, system.if_active(code, Run<N>::of([&](int i) {
                                    const bool relaxes = colour == kBothColours || colour == (node.colours >> i & 1);
                                    return relaxes ? fmaf(weight * reciprocal(node.divisor[i]), node.product[i] - b[i],
                                                          own[i])
                                                   : own[i];
                                  })));
  }
};

constexpr int kThreadsAParent = 4;

/// Neighbouring threads share a parent's children: a row of its block each, or a part of its list.
template <int Dim>
struct RestrictNodes {
  NetworkSystemView<Dim, float> fine;
  View<float> x;
  NetworkView<Dim> coarse;
  View<float> coarse_rhs;

  template <int N>
  DEVICE Run<N> residual(const At<N>& at) const {
    const Codes<N> code = fine.codes(at);
    return fine.if_active(code, fine.b(at) - fine.equations(x, x(at), code, at).product);
  }

  DEVICE void operator()(const At<1>& thread) const {
    using namespace node_record;
    const At<1> parent = thread.column(thread[0] / kThreadsAParent);
    const int part = thread[0] % kThreadsAParent;
    float sum = 0;
    if (coarse.is_listed(coarse.codes(parent)[0])) {
      const Record node = coarse.record(coarse.codes.index(parent.cell));
      for (int child = part; child < node[kChildCount]; child += kThreadsAParent) {
        const int index = node.words[kLinks + 2 * node[kLinkCount] + child];
        const int row = index / x.pitch;
        sum += residual(At<1>{{index % x.pitch, row % x.extent[1], row / x.extent[1]}})[0];
      }
    } else if (const At<2> pair{{2 * parent[0], 2 * parent[1] + part % 2, 2 * parent[2] + part / 2}};
               pair.within(fine.cells)) {
      const Run<2> residuals = residual(pair);
      sum = residuals[0] + residuals[1];
    }
    const unsigned sharers = ((1U << kThreadsAParent) - 1) << (threadIdx.x % kWarp - part);
    for (int distance = 1; distance < kThreadsAParent; distance *= 2) sum += __shfl_xor_sync(sharers, sum, distance);
    if (part == 0) coarse_rhs.store(parent, Run<1>(static_cast<float>(restriction_weight(Dim)) * sum));
  }
};

/// In place. Reads a value and a code a node, and writes one.
struct ProlongNodes {
  NetworkView<3> network;
  View<float> correction;
  View<float> x;

  template <int N>
  DEVICE void operator()(const At<N>& at) const {
    const Codes<N> code = network.codes(at);
    const Run<N> gain = Run<N>::of([&](int i) {
      if (code[i] == 0) return 0.0F;
      const int parent = network.is_listed(code[i]) ? network.record(x.index(at.cell) + i)[node_record::kParent]
                                                    : correction.index({(at[0] + i) / 2, at[1] / 2, at[2] / 2});
      return parent < 0 ? 0 : correction.data[parent];
    });
    x.store(at, network.if_active(code, x(at) + gain));
  }
};

struct Multiply {
  View<float> matrix;
  View<float> from;
  View<float> to;

  /// A warp takes a row.
  DEVICE void operator()(const At<1>& at) const {
    float sum = 0;
#pragma unroll 6
    for (int i = 4 * at[0]; i < matrix.extent[0]; i += 4 * kWarp) {
      const Run<4> terms = matrix(At<4>{{i, at[1], 0}}) * from(At<4>{{i, 0, 0}});
      sum += (terms[0] + terms[1]) + (terms[2] + terms[3]);
    }
    sum = over_warp(sum);
    if (at[0] == 0) to.data[at[1]] = sum;
  }
};

}  // namespace

Launch prepare(Device& device, const NetworkSweep& pass) {
  return with_storage(pass.system.network.grid, pass.to, [&]<int Dim, class T>() {
    const RelaxNodes<Dim, T> work{
        {device, pass.system}, {device, pass.from}, {device, pass.to}, pass.colour, static_cast<float>(pass.weight)};
    return over_nodes(device, work, pass.to.extent);
  });
}

Launch prepare(Device& device, const NetworkRestrict& pass) {
  return with_dimensions(pass.coarse, [&]<int Dim>() {
    const RestrictNodes<Dim> work{
        {device, pass.system}, {device, pass.x}, {device, pass.coarse}, {device, pass.coarse_rhs}};
    const auto [nx, ny, nz] = pass.coarse_rhs.extent;
    return over_runs<1>(device, work, {kThreadsAParent * nx, ny, nz});
  });
}

Launch prepare(Device& device, const NetworkProlong& pass) {
  return over_nodes(device, ProlongNodes{{device, pass.network}, {device, pass.correction}, {device, pass.x}},
                    pass.x.extent);
}

Launch prepare(Device& device, const DenseSolve& pass) {
  return over_runs<1>(device, Multiply{{device, pass.matrix}, {device, pass.from}, {device, pass.to}},
                      {kWarp, pass.to.extent[0], 1});
}

}  // namespace plumebench::cuda
