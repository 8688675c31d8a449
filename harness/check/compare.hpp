// One output of one pass against the reference's, cell by cell.
#pragma once

#include <span>

#include "solvers/field.hpp"

namespace plumebench::harness {

struct Tolerance {
  Format format = Format::fp32;
  Int3 extent = {};
  /// Ulps that the store may lose: a half when it rounds to nearest.
  double store_ulps = 0.5;
  double arithmetic = 0;
  /// Optional: multiplies `arithmetic`, cell by cell.
  std::span<const double> factors;
  double on_second_colour = 0;

  [[nodiscard]] double arithmetic_at(std::size_t index, double expected) const;
  [[nodiscard]] double store_at(double expected, double arithmetic_error) const;
};

struct Comparison {
  /// Where the error left after the store is largest next to the allowance for arithmetic, and that ratio.
  /// It is infinite for a value that is not finite.
  std::size_t worst_index = 0;
  double allowance_used = 0;
  double largest_error = 0;
  /// For halves: the mean distance toward zero from the correctly rounded value, in ulps. Only cells whose rounding
  /// the arithmetic cannot change count, so a right kernel gives exactly 0 on a field of any size.
  double bias = 0;
};

Comparison compare(std::span<const double> got, std::span<const double> expected, const Tolerance& tolerance);

}  // namespace plumebench::harness
