#include <cmath>

#include "harness/check/allowances.hpp"
#include "reference/faces.hpp"

namespace plumebench::harness {
namespace {

/// Bounds over a level's active nodes.
struct Bounds {
  double most_divisor = 0;
  double least_divisor = 0;
  double most_links = 0;
  double most_children = 0;
};

Bounds bounds_of(const Network& network, const Sizes& sizes) {
  using namespace node_record;
  const reference::Array& codes = sizes.values(network.codes);
  const double* starts = network.starts ? sizes.values(network.starts).values.data() : nullptr;
  const double* records = network.starts ? sizes.values(network.records).values.data() : nullptr;
  const auto largest = [&](const auto& of_code, const auto& of_record) {
    return Sizes::largest_over(codes.extent, [&](const Int3& node) -> double {
      const auto code = static_cast<int>(codes[node]);
      if ((code & node_code::kListed) == 0 || starts == nullptr) return code == 0 ? 0 : of_code(code);
      return of_record(records + static_cast<std::size_t>(starts[flat_index(codes.extent, node)]));
    });
  };
  const auto coded = [&](int code) { return node_code::divisor(code) + network.shift; };
  const auto listed = [&](const double* words) {
    return network.face_weight * words[kDivisor] + network.cell_shift * words[kVolume];
  };
  const auto most = [&](int word, double usual) {
    return records == nullptr
               ? usual
               : std::max(usual, largest([](int) { return 0.0; }, [word](const double* words) { return words[word]; }));
  };
  return {
      largest(coded, listed),
      1 / largest([&](int code) { return 1 / coded(code); }, [&](const double* words) { return 1 / listed(words); }),
      most(kLinkCount, 6), most(kChildCount, 1 << network.grid.dimensions)};
}

double largest_rhs(const NetworkSystem& system, const Sizes& sizes) {
  return system.rhs_scale * sizes.largest(system.rhs);
}

/// Of one update of values up to `largest`: a stencil, and an approximate division of it.
double update_error(const NetworkSystem& system, double weight, double largest, const Sizes& sizes) {
  const Bounds bounds = bounds_of(system.network, sizes);
  return 1.5 * kStencil * bounds.most_links / 6 * weight *
         (largest + largest_rhs(system, sizes) / bounds.least_divisor);
}

/// Of a sum over the grid of products of the two fields, whose terms may cancel.
double product_error(const Field& x, const NetworkSystem& system, const Sizes& sizes) {
  const reference::Array& first = sizes.values(x);
  const reference::Array& second = sizes.values(system.rhs);
  constexpr double kUnderflow = 0x1p-126;
  return reference::sum_over_cells(x.extent, [&](const Int3& node) {
    return kSummation * system.rhs_scale * std::abs(first[node] * second[node]) + kUnderflow;
  });
}

/// The most that the magnitudes of the terms of `A x` add up to, on the finest level.
double largest_terms(const Network& network, const Field& field, const Sizes& sizes) {
  const reference::Array& codes = sizes.values(network.codes);
  const reference::Array& x = sizes.values(field);
  return Sizes::largest_over(x.extent, [&](const Int3& node) {
    const auto code = static_cast<int>(codes[node]);
    double terms = (node_code::leak(code) + network.shift) * std::abs(x[node]);
    reference::for_each_face(network.grid, code, node,
                             [&](const Int3& other) { terms += std::abs(x[other] - x[node]); });
    return terms;
  });
}

/// The magnitude of the ratio of two sums.
double ratio(const Field& dividend, const Field& divisor, const Sizes& sizes) {
  return sizes.largest(divisor) > 0 ? sizes.largest(dividend) / sizes.largest(divisor) : 0;
}

}  // namespace

Allowances allowances(const NetworkSweep& pass, const Sizes& sizes) {
  return {{pass.to.id, {update_error(pass.system, pass.weight, sizes.largest(pass.from), sizes)}}};
}

// A fused kernel adds up the neighbours themselves, and not their differences.
Allowances allowances(const NetworkRestrict& pass, const Sizes& sizes) {
  const Bounds fine = bounds_of(pass.system.network, sizes);
  const double each = kStencil * fine.most_links / 6 *
                      (largest_rhs(pass.system, sizes) + 2 * fine.most_divisor * sizes.largest(pass.x));
  const double children = bounds_of(pass.coarse, sizes).most_children;
  return {{pass.coarse_rhs.id, {restriction_weight(pass.coarse.grid.dimensions) * children * each}}};
}

// Only `to`: the rest are stages of their own.
Allowances allowances(const NetworkSmooth& pass, const Sizes& sizes) {
  const double largest = std::max(sizes.largest(pass.from) + sizes.largest(pass.correction), sizes.largest(pass.to));
  constexpr int kSweeps = NetworkSmooth::kCycleSweeps;
  const double growth = 1 + std::abs(pass.weight - 1) * kSweeps;
  return {
      {pass.to.id, {growth * (kEpsilon * largest + kSweeps * update_error(pass.system, pass.weight, largest, sizes))}}};
}

Allowances allowances(const Dot& pass, const Sizes& sizes) {
  return {{pass.product.id, {product_error(pass.x, pass.system, sizes)}}};
}

Allowances allowances(const DenseSolve& pass, const Sizes& sizes) {
  const reference::Array& matrix = sizes.values(pass.matrix);
  const reference::Array& from = sizes.values(pass.from);
  const double terms = Sizes::largest_over(pass.to.extent, [&](const Int3& row) {
    double sum = 0;
    for (int i = 0; i < from.extent[0]; ++i) sum += std::abs(matrix[{i, row[0], 0}] * from.values[i]);
    return sum;
  });
  return {{pass.to.id, {(1 + std::sqrt(from.extent[0])) * kEpsilon * terms}}};
}

// A stage has either `to` or the sums.
Allowances allowances(const Redirect& pass, const Sizes& sizes) {
  if (pass.to) {
    return {{pass.to.id,
             {2 * kEpsilon * ratio(pass.product, pass.previous_product, sizes) * sizes.largest(pass.previous)}}};
  }
  return {{pass.slope.id, {pass.slope ? product_error(pass.preconditioned, pass.system, sizes) : 0}},
          {pass.curvature.id,
           {squares_error(sizes.largest(pass.curvature), 4 * cell_count(pass.preconditioned.extent), 0)}}};
}

// A stage has either `to` or the rest. The residual's terms are differences of `x`, which may be far smaller than `x`.
Allowances allowances(const Descend& pass, const Sizes& sizes) {
  if (pass.to) {
    const double length = std::min(ratio(pass.slope, pass.curvature, sizes), kLongestStep);
    return {{pass.to.id, {2 * kEpsilon * length * sizes.largest(pass.direction)}}};
  }
  const Network& network = pass.system.network;
  const std::size_t count = cell_count(network.grid.cells);
  const double error =
      kStencil * (largest_rhs(pass.system, sizes) + (pass.from ? largest_terms(network, pass.from, sizes) : 0));
  return {{pass.residual.id, {error}},
          {pass.squares.id, {squares_error(sizes.largest(pass.squares), count, error)}},
          {pass.solution_squares.id, {squares_error(sizes.largest(pass.solution_squares), count, 0)}}};
}

}  // namespace plumebench::harness
