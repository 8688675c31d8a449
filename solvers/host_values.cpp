#include "solvers/host_values.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "solvers/memory.hpp"

namespace plumebench {

void prepare_block(void* block, std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  if (bytes >= 32 * kHugePage && available_host_memory() < 4 * bytes) malloc_trim(0);
  if (std::align(kHugePage, kHugePage, block, bytes) != nullptr)
    madvise(block, bytes - bytes % kHugePage, MADV_HUGEPAGE);
}

std::vector<double> zero_values(std::size_t count) {
  std::vector<double> values = unset_values(count);
#pragma omp parallel for if (count >= kParallelValues)
  for (double& value : values) value = 0;
  return values;
}

std::vector<double> copy_of(std::span<const double> values) {
  std::vector<double> copy = unset_values(values.size());
#pragma omp parallel for if (values.size() >= kParallelValues)
  for (std::size_t i = 0; i < values.size(); ++i) copy[i] = values[i];
  return copy;
}

void multiply(std::span<double> values, double factor) {
  if (factor == 1) return;
#pragma omp parallel for if (values.size() >= kParallelValues)
  for (double& value : values) value *= factor;
}

double largest_magnitude(std::span<const double> values) {
  double largest = 0;
#pragma omp parallel for reduction(max : largest) if (values.size() >= kParallelValues)
  for (const double value : values) {
    if (!(std::abs(value) <= largest)) [[unlikely]]
      largest = std::isnan(value) ? HUGE_VAL : std::abs(value);
  }
  return largest;
}

}  // namespace plumebench
