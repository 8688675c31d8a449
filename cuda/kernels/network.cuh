// The operator among solids. See solvers/network.hpp.
#pragma once

#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/codes.cuh"
#include "cuda/kernels/sides.cuh"

namespace plumebench::cuda {

/// The head of a listed node's record.
struct Record {
  const int* words;
  int4 first;
  int4 second;

  DEVICE explicit Record(const int* at) : words(at), first(quad(0)), second(quad(4)) {}

  DEVICE int4 quad(int word) const { return *reinterpret_cast<const int4*>(words + word); }
  DEVICE int operator[](int word) const {
    const int4& part = word < 4 ? first : second;
    return word % 4 == 0 ? part.x : word % 4 == 1 ? part.y : word % 4 == 2 ? part.z : part.w;
  }
};

/// What relaxation needs to know at a run of nodes.
template <int N>
struct Equations {
  Run<N> product;  // A x
  Run<N> divisor;
  int colours;  // a bit a lane
};

template <int Dim>
struct NetworkView {
  Int3 cells;
  Periodic periodic;
  float shift;
  float face_weight;
  float cell_shift;
  CodeView codes;
  const int* starts;
  const int* records;

  NetworkView(const Device& device, const Network& network)
      : cells(network.grid.cells),
        periodic(network.grid.periodic),
        shift(static_cast<float>(network.shift)),
        face_weight(static_cast<float>(network.face_weight)),
        cell_shift(static_cast<float>(network.cell_shift)),
        codes(device, network.codes),
        starts(device.memory.data<int>(network.starts)),
        records(device.memory.data<int>(network.records)) {}

  static DEVICE bool is_listed(int code) { return (code & node_code::kListed) != 0; }
  DEVICE Record record(int index) const { return Record(records + starts[index]); }

  template <int N>
  static DEVICE Run<N> if_active(const Codes<N>& code, const Run<N>& value) {
    return code.select(node_code::kActive, value, 0);
  }

  /// `x_other - x` along the link on one side, or zero if there is none.
  template <int N, class Value>
  DEVICE Run<N> rise(const Value& x, const Run<N>& own, const Codes<N>& code, const At<N>& at, int side) const {
    return code.select(1 << side,
                       neighbour(x, own, cells, periodic, NoGhosts{}, at, side / 2, 2 * (side % 2) - 1) - own, 0);
  }

  template <int N>
  DEVICE Run<N> loss(const Codes<N>& code) const {
    return Run<N>::of([&](int i) { return node_code::leak(code[i]) + shift; });
  }

  /// `A x` as the codes describe it. Differences of close values are exact, so it is accurate on a large smooth `x`.
  template <int N, class Value>
  DEVICE Run<N> coded_product(const Value& x, const Run<N>& own, const Codes<N>& code, const At<N>& at) const {
    Run<N> sum = 0;
#pragma unroll
    for (int side = 0; side < 2 * Dim; ++side) sum += rise(x, own, code, at, side);
    return sum - loss(code) * own;
  }

  template <class T>
  DEVICE float listed_product(const View<T>& x, float own, const Record& node) const {
    using namespace node_record;
    float sum = -node[kLeak] * own;
    for (int first = 0; first < node[kLinkCount]; first += kLinksAtOnce) {
#pragma unroll
      for (int link = 0; link < kLinksAtOnce; link += 2) {
        const int4 two = node.quad(kLinks + 2 * (first + link));
        sum += two.y * (static_cast<float>(x.data[two.x]) - own) + two.w * (static_cast<float>(x.data[two.z]) - own);
      }
    }
    return face_weight * sum - cell_shift * node[kVolume] * own;
  }

  /// An absent `x` is zero. It holds only for the nodes of `colour`, since records are slow to follow.
  template <int N, class T>
  DEVICE Equations<N> equations(const View<T>& x, const Run<N>& own, const Codes<N>& code, const At<N>& at,
                                int colour = kBothColours) const {
    using namespace node_record;
    Equations<N> result{x ? coded_product(x, own, code, at) : 0,
                        Run<N>::of([&](int i) { return node_code::divisor(code[i]) + shift; }),
                        (at[0] + at[1] + at[2]) % 2 == 0 ? 0xaa : 0x55};
#pragma unroll
    for (int i = 0; i < N; ++i) {
      // In the grid a node has its place's colour.
      const bool resting = colour == 1 - (result.colours >> i & 1) && at.column(at[0] + i).within(cells);
      if (!is_listed(code[i]) || resting) continue;
      const Record node = record(codes.index(at.cell) + i);
      if (x) result.product[i] = listed_product(x, own[i], node);
      result.divisor[i] = face_weight * node[kDivisor] + cell_shift * node[kVolume];
      result.colours = (result.colours & ~(1 << i)) | node[kColour] << i;
    }
    return result;
  }
};

template <int Dim, class T>
struct NetworkSystemView : NetworkView<Dim> {
  View<T> rhs;
  float rhs_scale;

  NetworkSystemView(const Device& device, const NetworkSystem& system)
      : NetworkView<Dim>(device, system.network),
        rhs(device, system.rhs),
        rhs_scale(static_cast<float>(system.rhs_scale)) {}

  template <int N>
  DEVICE Run<N> b(const At<N>& at) const {
    return rhs_scale * rhs(at);
  }
};

/// Calls `make<Dim>()`.
template <class Make>
Launch with_dimensions(const Network& network, const Make& make) {
  return network.grid.dimensions == 2 ? make.template operator()<2>() : make.template operator()<3>();
}

}  // namespace plumebench::cuda
