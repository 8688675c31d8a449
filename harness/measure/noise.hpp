#pragma once

#include <vector>

#include "harness/scenario/hash.hpp"
#include "solvers/host_values.hpp"

namespace plumebench::harness {

/// Uniform in [-1, 1), and the same with any number of threads.
inline std::vector<double> noise(std::size_t count) {
  std::vector<double> values = unset_values(count);
#pragma omp parallel for
  for (std::size_t index = 0; index < count; ++index)
    values[index] = static_cast<double>(mix(index) >> 11) * 0x1p-52 - 1;
  return values;
}

}  // namespace plumebench::harness
