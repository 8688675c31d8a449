#include <cmath>
#include <limits>
#include <numeric>

#include "reference/faces.hpp"
#include "reference/passes.hpp"

namespace plumebench::reference {
namespace {

class NetworkView {
 public:
  NetworkView(Memory& memory, const Network& network)
      : network_(network),
        codes_(memory[network.codes]),
        starts_(memory.optional(network.starts)),
        records_(memory.optional(network.records)) {}

  [[nodiscard]] bool active(const Int3& node) const { return (code(node) & node_code::kActive) != 0; }

  /// `A x` for a function `x` of the node.
  template <class Value>
  [[nodiscard]] double product(const Value& x, const Int3& node) const {
    const double own = x(node);
    double sum = 0;
    if (const double* words = record(node)) {
      using namespace node_record;
      for (int i = 0; i < words[kLinkCount]; ++i) {
        sum += words[kLinks + 2 * i + 1] * (x(named(codes_.extent, words[kLinks + 2 * i])) - own);
      }
      return network_.face_weight * (sum - words[kLeak] * own) - network_.cell_shift * words[kVolume] * own;
    }
    for_each_face(network_.grid, code(node), node, [&](const Int3& other) { sum += x(other) - own; });
    return sum - (node_code::leak(code(node)) + network_.shift) * own;
  }

  [[nodiscard]] double divisor(const Int3& node) const {
    const double* words = record(node);
    if (words == nullptr) return node_code::divisor(code(node)) + network_.shift;
    return network_.face_weight * words[node_record::kDivisor] + network_.cell_shift * words[node_record::kVolume];
  }

  [[nodiscard]] int colour(const Int3& node) const {
    const double* words = record(node);
    return words != nullptr ? static_cast<int>(words[node_record::kColour]) : (node[0] + node[1] + node[2]) % 2;
  }

  [[nodiscard]] double at_parent(const Array& coarse, const Int3& node) const {
    const double* words = record(node);
    if (words == nullptr) return coarse[{node[0] / 2, node[1] / 2, node[2] / 2}];
    return words[node_record::kParent] < 0 ? 0 : coarse[named(coarse.extent, words[node_record::kParent])];
  }

  template <class Value>
  [[nodiscard]] double sum_over_children(const NetworkView& fine, const Int3& node, const Value& value) const {
    double sum = 0;
    if (const double* words = record(node)) {
      using namespace node_record;
      const double* children = words + kLinks + static_cast<int>(2 * words[kLinkCount]);
      for (int i = 0; i < words[kChildCount]; ++i) sum += value(named(fine.codes_.extent, children[i]));
      return sum;
    }
    for_each_index({2, 2, 2}, [&](const Int3& corner) {
      const Int3 child = {2 * node[0] + corner[0], 2 * node[1] + corner[1], 2 * node[2] + corner[2]};
      if (fine.network_.grid.holds(child) && fine.active(child)) sum += value(child);
    });
    return sum;
  }

  /// Sets the active nodes to `value(node)`, and the others to zero.
  template <class Value>
  void fill(Array& array, const Value& value) const {
    reference::fill(array, [&](const Int3& node) { return active(node) ? value(node) : 0; });
  }

  template <class Term>
  [[nodiscard]] std::vector<double> sum(const Term& term) const {
    return {sum_over_cells(codes_.extent, [&](const Int3& node) { return active(node) ? term(node) : 0; })};
  }

 private:
  static Int3 named(const Int3& extent, double index) { return cell_at_padded(extent, static_cast<int>(index)); }
  [[nodiscard]] int code(const Int3& node) const { return static_cast<int>(codes_[node]); }
  [[nodiscard]] const double* record(const Int3& node) const {
    return (code(node) & node_code::kListed) != 0 ? &records_->values[static_cast<std::size_t>((*starts_)[node])]
                                                  : nullptr;
  }

  const Network& network_;
  const Array& codes_;
  const Array* starts_;
  const Array* records_;
};

/// A field as a function of the node, which is zero if the field is absent.
auto values_of(Memory& memory, const Field& field, double scale = 1) {
  return [array = memory.optional(field), scale](const Int3& node) {
    return array != nullptr ? scale * (*array)[node] : 0;
  };
}

auto rhs_of(Memory& memory, const NetworkSystem& system) { return values_of(memory, system.rhs, system.rhs_scale); }

double ratio(Memory& memory, const Field& dividend, const Field& divisor) {
  return divisor && memory[divisor].values[0] != 0 ? memory[dividend].values[0] / memory[divisor].values[0] : 0;
}

}  // namespace

void run(Memory& memory, const NetworkSweep& pass) {
  const NetworkView network(memory, pass.system.network);
  const auto b = rhs_of(memory, pass.system);
  const auto x = values_of(memory, pass.from);
  network.fill(memory[pass.to], [&](const Int3& node) {
    if (pass.colour != kBothColours && pass.colour != network.colour(node)) return x(node);
    return x(node) + pass.weight * (network.product(x, node) - b(node)) / network.divisor(node);
  });
}

void run(Memory& memory, const NetworkRestrict& pass) {
  const NetworkView fine(memory, pass.system.network);
  const NetworkView coarse(memory, pass.coarse);
  const auto b = rhs_of(memory, pass.system);
  const auto x = values_of(memory, pass.x);
  fill(memory[pass.coarse_rhs], [&](const Int3& node) {
    return restriction_weight(pass.coarse.grid.dimensions) *
           coarse.sum_over_children(fine, node, [&](const Int3& child) { return b(child) - fine.product(x, child); });
  });
}

void run(Memory& memory, const NetworkProlong& pass) {
  const NetworkView network(memory, pass.network);
  const Array& correction = memory[pass.correction];
  Array& x = memory[pass.x];
  network.fill(x, [&](const Int3& node) { return x[node] + network.at_parent(correction, node); });
}

void run(Memory& memory, const Dot& pass) {
  const auto b = rhs_of(memory, pass.system);
  const auto x = values_of(memory, pass.x);
  memory[pass.product].values =
      NetworkView(memory, pass.system.network).sum([&](const Int3& node) { return x(node) * b(node); });
}

void run(Memory& memory, const NetworkSmooth& pass) {
  const Field halfway{.id = std::numeric_limits<int>::max(), .extent = pass.to.extent};
  memory.allocate(halfway);
  run(memory, Copy{pass.from, pass.to});
  if (pass.correction) run(memory, NetworkProlong{pass.system.network, pass.correction, pass.to});
  for (int sweep = 0; sweep < NetworkSmooth::kCycleSweeps; ++sweep) {
    run(memory, NetworkSweep{pass.system, pass.to, halfway, pass.colour(0), pass.weight});
    run(memory, NetworkSweep{pass.system, halfway, pass.to, pass.colour(1), pass.weight});
  }
  memory.release(halfway);
  if (pass.coarse_rhs) run(memory, NetworkRestrict{pass.system, pass.to, pass.coarse, pass.coarse_rhs});
  if (pass.product) run(memory, Dot{pass.system, pass.to, pass.product});
  if (pass.rhs_squares) run(memory, Descend{.system = pass.system, .squares = pass.rhs_squares});
}

void run(Memory& memory, const DenseSolve& pass) {
  const Array& matrix = memory[pass.matrix];
  const Array& from = memory[pass.from];
  fill(memory[pass.to], [&](const Int3& node) {
    return std::inner_product(from.values.begin(), from.values.end(), &matrix[{0, node[0], 0}], 0.0);
  });
}

void run(Memory& memory, const Redirect& pass) {
  const NetworkView network(memory, pass.system.network);
  const auto b = rhs_of(memory, pass.system);
  const auto fresh = values_of(memory, pass.preconditioned);
  const auto kept = values_of(memory, pass.previous, ratio(memory, pass.product, pass.previous_product));
  const auto p = [&](const Int3& node) { return fresh(node) + kept(node); };
  if (pass.to) network.fill(memory[pass.to], p);
  if (!pass.curvature) return;
  if (pass.slope) memory[pass.slope].values = network.sum([&](const Int3& node) { return p(node) * b(node); });
  memory[pass.curvature].values = network.sum([&](const Int3& node) { return p(node) * network.product(p, node); });
}

void run(Memory& memory, const Descend& pass) {
  const NetworkView network(memory, pass.system.network);
  if (pass.direction) {
    const auto from = values_of(memory, pass.from);
    const auto step =
        values_of(memory, pass.direction, std::clamp(ratio(memory, pass.slope, pass.curvature), 0.0, kLongestStep));
    network.fill(memory[pass.to], [&](const Int3& node) { return from(node) + step(node); });
  }
  const auto b = rhs_of(memory, pass.system);
  const auto x = values_of(memory, pass.direction ? pass.to : pass.from);
  const auto residual = [&](const Int3& node) { return b(node) - network.product(x, node); };
  if (pass.residual) network.fill(memory[pass.residual], residual);
  const auto stored = values_of(memory, pass.residual);
  if (pass.squares) {
    memory[pass.squares].values =
        network.sum([&](const Int3& node) { return std::pow(pass.residual ? stored(node) : residual(node), 2); });
  }
  if (pass.solution_squares)
    memory[pass.solution_squares].values = network.sum([&](const Int3& node) { return x(node) * x(node); });
}

}  // namespace plumebench::reference
