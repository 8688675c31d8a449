#include "harness/files/vti.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <ostream>

#include "harness/files/output.hpp"
#include "solvers/host_values.hpp"

namespace plumebench::harness {
namespace {

std::string opening(std::string_view type) {
  return fmt::format(
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"{}\" version=\"1.0\" byte_order=\"{}\" header_type=\"UInt64\">\n", type,
      std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian");
}

/// Appended data: the count of bytes, then the bytes.
void write_block(std::ostream& file, std::span<const double> values) {
  const std::uint64_t bytes = values.size_bytes();
  file.write(reinterpret_cast<const char*>(&bytes), sizeof bytes);
  file.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(bytes));
}

/// VTK's vectors have three components in 2D as well.
std::vector<double> interleaved(std::span<const HostField> components) {
  std::vector<double> vectors = unset_values(3 * components[0].values.size());
#pragma omp parallel for if (vectors.size() >= kParallelValues)
  for (std::size_t cell = 0; cell < components[0].values.size(); ++cell) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      vectors[3 * cell + axis] = axis < components.size() ? components[axis].values[cell] : 0;
    }
  }
  return vectors;
}

}  // namespace

void write_vti(const std::filesystem::path& path, const Scenario& scenario, const FlowState& scalars,
               std::span<const HostField> velocity) {
  const Int3& cells = scenario.cells;
  // Extents count points, and a 2D image has one layer of them.
  const std::string extent = fmt::format("0 {} 0 {} 0 {}", cells[0], cells[1], scenario.dimensions == 3 ? cells[2] : 0);
  std::string arrays;
  std::size_t offset = 0;
  const auto declare = [&](std::string_view name, int components) {
    arrays += fmt::format(
        "<DataArray type=\"Float64\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"appended\" offset=\"{}\"/>\n", name,
        components, offset);
    offset += sizeof(std::uint64_t) + sizeof(double) * components * cell_count(cells);
  };
  for (const auto& [name, field] : scalars) declare(name, 1);
  declare("velocity", 3);

  write_atomically(path, [&](std::ostream& file) {
    file << opening("ImageData")
         << fmt::format(
                "<ImageData WholeExtent=\"{0}\" Origin=\"0 0 0\" Spacing=\"{1} {1} {1}\">\n<Piece Extent=\"{0}\">\n"
                "<CellData Scalars=\"density\" Vectors=\"velocity\">\n{2}</CellData>\n</Piece>\n</ImageData>\n"
                "<AppendedData encoding=\"raw\">\n_",
                extent, scenario.cell_size, arrays);
    for (const auto& [name, field] : scalars) write_block(file, field.values);
    write_block(file, interleaved(velocity));
    file << "\n</AppendedData>\n</VTKFile>\n";
  });
}

void write_pvd(const std::filesystem::path& path, std::span<const SeriesEntry> series) {
  write_atomically(path, [&](std::ostream& file) {
    file << opening("Collection") << "<Collection>\n";
    for (const auto& [time, file_name] : series) {
      file << fmt::format("<DataSet timestep=\"{:.12g}\" file=\"{}\"/>\n", time, file_name);
    }
    file << "</Collection>\n</VTKFile>\n";
  });
}

}  // namespace plumebench::harness
