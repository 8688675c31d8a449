#include "solvers/memory.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <fstream>
#include <iomanip>
#include <limits>
#include <sstream>

#include "solvers/backend.hpp"
#include "solvers/host_values.hpp"

namespace plumebench {
namespace {

/// The number after `key` in a file of the kernel's, or `otherwise`. An empty key reads the first word.
std::size_t read_number(const char* path, std::string_view key, std::size_t otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  std::size_t number = 0;
  return file >> number ? number : otherwise;
}

/// Calls `convert(stored, host)` with where each row starts in the padded buffer and in the host array.
template <class Convert>
void for_each_row(const Field& field, const Convert& convert) {
  const auto columns = static_cast<std::size_t>(field.extent[0]);
  const auto pitch = static_cast<std::size_t>(row_pitch(field.extent[0]));
  const std::size_t rows = cell_count({1, field.extent[1], field.extent[2]});
#pragma omp parallel for if (rows * columns >= kParallelValues)
  for (std::size_t row = 0; row < rows; ++row) convert(row * pitch, row * columns);
}

/// Halves convert only through floats, which would round a large integer.
template <class Stored>
using Between = std::conditional_t<std::is_integral_v<Stored>, Stored, float>;

template <class Action>
auto with_stored_type(Format format, const Action& action) {
  if (format == Format::uint16) return action(std::uint16_t{});
  if (format == Format::int32) return action(std::int32_t{});
  return format == Format::fp16 ? action(Eigen::half{}) : action(float{});
}

template <class Stored>
std::vector<std::byte> encode(const Field& field, std::span<const double> values) {
  std::vector<std::byte> buffer = unset_values<std::byte>(padded_count(field) * sizeof(Stored));
  auto* stored = reinterpret_cast<Stored*>(buffer.data());
  const int columns = field.extent[0];
  for_each_row(field, [&](std::size_t to, std::size_t from) {
    std::ranges::transform(values.subspan(from, columns), stored + to,
                           [](double value) { return Stored(static_cast<Between<Stored>>(value)); });
    std::fill(stored + to + columns, stored + to + row_pitch(columns), Stored(0));
  });
  return buffer;
}

template <class Stored>
std::vector<double> decode(const Field& field, std::span<const std::byte> buffer) {
  std::vector<double> values = unset_values(cell_count(field.extent));
  const auto* stored = reinterpret_cast<const Stored*>(buffer.data());
  for_each_row(field, [&](std::size_t from, std::size_t to) {
    std::transform(stored + from, stored + from + field.extent[0], &values[to],
                   [](Stored value) { return static_cast<Between<Stored>>(value); });
  });
  return values;
}

}  // namespace

std::string describe_bytes(std::size_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  const bool large = mebibytes >= 1024;
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << (large ? mebibytes / 1024 : mebibytes) << (large ? " GiB" : " MiB");
  return text.str();
}

std::size_t available_host_memory() {
  constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();
  const std::size_t system = read_number("/proc/meminfo", "MemAvailable:", kUnlimited / 1024) * 1024;
  const std::size_t limit = read_number("/sys/fs/cgroup/memory.max", "", kUnlimited);
  const std::size_t used = read_number("/sys/fs/cgroup/memory.stat", "anon", 0);
  return std::min(system, limit - std::min(used, limit));
}

void require_memory(std::size_t needed, std::size_t available, std::string_view kind) {
  if (needed <= available) return;
  throw TooLarge("needs " + describe_bytes(needed) + " of " + std::string(kind) + ", and " + describe_bytes(available) +
                 " is available");
}

std::size_t buffer_bytes(std::span<const Field> fields) {
  constexpr int kMostGroups = 65535;
  std::size_t bytes = 0;
  for (const Field& field : fields) {
    if (padded_count(field) > std::numeric_limits<int>::max()) {
      throw TooLarge("the field '" + std::string(field.name) + "' has " + std::to_string(padded_count(field)) +
                     " values, and the kernels' 32-bit indices reach 2147483647");
    }
    if (field.content == Content::samples &&
        (field.extent[0] > 16 * kMostGroups || field.extent[1] > kMostGroups || field.extent[2] > kMostGroups)) {
      throw TooLarge(
          "a launch has at most 65535 groups along an axis, which covers 1048560 values in x and 65535 in y and z");
    }
    bytes += padded_count(field) * bytes_per_value(field.format);
  }
  return bytes;
}

std::vector<std::byte> to_buffer(const Field& field, std::span<const double> values) {
  if (values.size() != cell_count(field.extent))
    throw std::invalid_argument("wrong size for the field " + std::string(field.name));
  return with_stored_type(field.format, [&](auto stored) { return encode<decltype(stored)>(field, values); });
}

std::vector<double> from_buffer(const Field& field, std::span<const std::byte> buffer) {
  return with_stored_type(field.format, [&](auto stored) { return decode<decltype(stored)>(field, buffer); });
}

}  // namespace plumebench
