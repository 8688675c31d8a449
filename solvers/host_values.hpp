// Large host arrays, made on all cores. A vector's own constructors fill it, and page it in, on one.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

namespace plumebench {

/// Under this many values, starting threads costs more than a simple loop over them.
constexpr std::size_t kParallelValues = 1 << 16;

/// For a block that is about to be filled: asks for huge pages, which cut the faults, and if memory is short gives the
/// system what the allocator has kept from earlier blocks.
void prepare_block(void* block, std::size_t bytes);

/// With any contents, for a caller that overwrites them all.
template <class Value = double>
std::vector<Value> unset_values(std::size_t count) {
  static_assert(std::is_trivial_v<Value>);
  std::vector<Value> values;
  values.reserve(count);
  prepare_block(values.data(), count * sizeof(Value));
  // No member of a vector grows it without writing. This comes to a `memmove` onto itself, which touches nothing.
  values.assign(values.data(), values.data() + count);
  return values;
}

std::vector<double> zero_values(std::size_t count);
std::vector<double> copy_of(std::span<const double> values);
void multiply(std::span<double> values, double factor);

/// Infinity if any value is not finite.
double largest_magnitude(std::span<const double> values);

}  // namespace plumebench
