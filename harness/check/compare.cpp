#include "harness/check/compare.hpp"

#include <cmath>
#include <limits>

#include "harness/check/rounding.hpp"
#include "reference/array.hpp"

namespace plumebench::harness {
namespace {

/// GPUs may flush fp32 subnormals to zero, in any of a few terms.
constexpr double kFlushed = 0x1p-120;

struct Worst {
  double used = 0;
  std::size_t index = 0;
};

/// The first of equals, so that the cell that a failure names does not depend on the threads.
Worst worse(const Worst& a, const Worst& b) {
  return a.used > b.used || (a.used == b.used && a.index < b.index) ? a : b;
}

#pragma omp declare reduction(worse:Worst : omp_out = worse(omp_out, omp_in))

}  // namespace

double Tolerance::arithmetic_at(std::size_t index, double expected) const {
  double error = arithmetic + kFlushed;
  if (on_second_colour > 0) {
    const auto [x, y, z] = cell_at(extent, index);
    error += (x + y + z) % 2 * on_second_colour;
  }
  return error * (factors.empty() ? 1 : std::abs(factors[index])) + epsilon(Format::fp32) * std::abs(expected) +
         kFlushed;
}

double Tolerance::store_at(double expected, double arithmetic_error) const {
  return store_ulps * ulp(format, std::abs(expected) + arithmetic_error);
}

Comparison compare(std::span<const double> got, std::span<const double> expected, const Tolerance& tolerance) {
  Worst worst;
  double largest_error = 0;
  double toward_zero = 0;
  std::size_t roundings = 0;
#pragma omp parallel for reduction(worse : worst) reduction(max : largest_error) \
    reduction(+ : toward_zero, roundings) if (got.size() >= reference::kParallelCells)
  for (std::size_t i = 0; i < got.size(); ++i) {
    const double error = std::abs(got[i] - expected[i]);
    if (!std::isfinite(error)) {
      worst = worse(worst, {std::numeric_limits<double>::infinity(), i});
      continue;
    }
    const double arithmetic = tolerance.arithmetic_at(i, expected[i]);
    const double excess = error - tolerance.store_at(expected[i], arithmetic);
    if (excess > worst.used * arithmetic) worst = {excess / arithmetic, i};
    largest_error = std::max(largest_error, error);

    if (tolerance.format != Format::fp16) continue;
    const double spacing = ulp(Format::fp16, expected[i]);
    const double nearest = round_to(Format::fp16, expected[i]);
    const double distance = std::abs(nearest - expected[i]);
    if (distance > arithmetic && distance < spacing / 2 - arithmetic) {
      toward_zero +=
          (std::abs(nearest) - std::abs(round_to(Format::fp16, got[i]))) / spacing;  // the CPU does not round
      ++roundings;
    }
  }
  return {worst.index, worst.used, largest_error, roundings > 0 ? toward_zero / static_cast<double>(roundings) : 0};
}

}  // namespace plumebench::harness
