// Where a noisy series moves to a new level and stays there.
#pragma once

#include <span>
#include <vector>

namespace plumebench::harness {

struct Jump {
  /// The first value at the new level.
  std::size_t index = 0;
  double size = 0;
};

/// The standard deviation of one value, from the differences between neighbours, so that steps do not count.
double noise_of(std::span<const double> series);

/// In order. A step is sudden, is at least `least`, stands well clear of `noise`, and has two values on each side.
std::vector<Jump> steps_in(std::span<const double> series, double least, double noise);

}  // namespace plumebench::harness
