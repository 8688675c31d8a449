#include "harness/files/npy.hpp"

#include <fmt/format.h>

#include <bit>
#include <xtensor/xnpy.hpp>
#include <xtl/xhalf_float.hpp>

#include "harness/files/output.hpp"
#include "harness/scenario/input.hpp"
#include "harness/scenario/names.hpp"
#include "solvers/memory.hpp"

namespace plumebench::harness {
namespace {

struct Decoder {
  std::size_t bytes;
  double (*decode)(const char* stored, bool swapped);
};

template <class Stored>
constexpr Decoder decoder() {
  return {sizeof(Stored), [](const char* stored, bool swapped) {
            std::array<char, sizeof(Stored)> bytes = {};
            std::copy_n(stored, bytes.size(), bytes.begin());
            if (swapped) std::ranges::reverse(bytes);
            return static_cast<double>(std::bit_cast<Stored>(bytes));
          }};
}

/// xtensor parses the header, but converts neither types nor byte orders.
Decoder decoder_for(const std::string& type) {
  static const std::map<std::string, Decoder> decoders = {
      {"f2", decoder<xtl::half_float>()}, {"f4", decoder<float>()},         {"f8", decoder<double>()},
      {"i1", decoder<std::int8_t>()},     {"i2", decoder<std::int16_t>()},  {"i4", decoder<std::int32_t>()},
      {"i8", decoder<std::int64_t>()},    {"u1", decoder<std::uint8_t>()},  {"u2", decoder<std::uint16_t>()},
      {"u4", decoder<std::uint32_t>()},   {"u8", decoder<std::uint64_t>()}, {"b1", decoder<std::uint8_t>()}};
  const auto found = decoders.find(type.substr(1));
  if (found == decoders.end()) throw InputError(fmt::format("its type is '{}'", type));
  return found->second;
}

std::vector<std::size_t> shape_of(const Int3& extent, int dimensions) {
  return {extent.rend() - dimensions, extent.rend()};
}

}  // namespace

NpyFile::NpyFile(std::filesystem::path path) : path_(std::move(path)) {
  if (!std::filesystem::is_regular_file(path_) || !std::ifstream(path_)) {
    throw InputError(fmt::format("cannot read '{}'", path_.string()));
  }
  try {
    read_header();
  } catch (const std::exception& error) {
    throw InputError(
        fmt::format("'{}' is not a 2D or 3D .npy array of real numbers: {}", path_.string(), error.what()));
  }
  const std::size_t needed = cell_count(extent_) * decoder_for(type_).bytes;
  const std::size_t present = std::filesystem::file_size(path_) - data_offset_;
  if (present < needed) {
    throw InputError(
        fmt::format("'{}' is truncated: it has {} of its {} bytes of data", path_.string(), present, needed));
  }
}

void NpyFile::read_header() {
  std::ifstream file(path_, std::ios::binary);
  unsigned char major = 0;
  unsigned char minor = 0;
  xt::detail::read_magic(file, &major, &minor);
  // xtensor would allocate whatever length the file claims.
  std::size_t length = 0;
  for (int byte = 0; byte < (major == 1 ? 2 : 4); ++byte) length |= static_cast<std::size_t>(file.get()) << (8 * byte);
  std::string header(std::clamp<std::size_t>(length, 1, 1 << 16), '\0');
  if (!file.read(header.data(), std::ssize(header)) || header.front() != '{') throw InputError("its header is cut off");
  data_offset_ = static_cast<std::size_t>(file.tellg());

  std::vector<std::size_t> shape;
  xt::detail::parse_header(header, type_, &fortran_order_, shape);
  decoder_for(type_);
  if (shape.size() != 2 && shape.size() != 3)
    throw InputError(fmt::format("its shape is ({})", fmt::join(shape, ", ")));
  dimensions_ = static_cast<int>(shape.size());
  extent_ = checked_cells(std::vector<double>(shape.rbegin(), shape.rend()));
}

HostField NpyFile::read() const {
  const Decoder stored = decoder_for(type_);
  const std::size_t count = cell_count(extent_);
  require_memory(count * (stored.bytes + sizeof(double)), available_host_memory(), "host memory");
  std::vector<char> data(count * stored.bytes);
  std::ifstream file(path_, std::ios::binary);
  if (!file.seekg(static_cast<std::streamoff>(data_offset_)).read(data.data(), std::ssize(data))) {
    throw InputError(fmt::format("cannot read '{}'", path_.string()));
  }

  const bool swapped = (type_[0] == '>') != (std::endian::native == std::endian::big);
  HostField field{extent_, std::vector<double>(count)};
#pragma omp parallel for
  for (std::size_t index = 0; index < count; ++index) {
    std::size_t position = index;
    if (fortran_order_) {
      const Int3 cell = cell_at(extent_, index);
      position = flat_index({extent_[2], extent_[1], extent_[0]}, {cell[2], cell[1], cell[0]});
    }
    field.values[index] = stored.decode(&data[position * stored.bytes], swapped);
  }
  return field;
}

HostField NpyFile::read_as(const Int3& extent, int dimensions) const {
  if (extent != extent_ || dimensions != dimensions_) {
    throw InputError(fmt::format("'{}' has the shape ({}), and the grid needs ({}), indexed {}[y][x]", path_.string(),
                                 fmt::join(shape_of(extent_, dimensions_), ", "),
                                 fmt::join(shape_of(extent, dimensions), ", "), dimensions == 3 ? "[z]" : ""));
  }
  return read();
}

void write_npy(std::ostream& stream, const HostField& field, int dimensions) {
  xt::detail::dump_npy_stream(stream, xt::adapt(field.values, shape_of(field.extent, dimensions)));
}

void write_npy(const std::filesystem::path& path, const HostField& field, int dimensions) {
  write_atomically(path, [&](std::ostream& stream) { write_npy(stream, field, dimensions); });
}

}  // namespace plumebench::harness
