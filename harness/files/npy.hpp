// NumPy's .npy files, indexed [z][y][x], or [y][x] in 2D.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>

#include "solvers/scenario.hpp"

namespace plumebench::harness {

/// An array of floats, integers or bools, in C or Fortran order and either byte order. Throws InputError.
class NpyFile {
 public:
  /// Reads the header only, and checks it against the file's length.
  explicit NpyFile(std::filesystem::path path);

  [[nodiscard]] int dimensions() const { return dimensions_; }
  [[nodiscard]] const Int3& extent() const { return extent_; }

  [[nodiscard]] HostField read() const;
  /// Fails, before reading, if the array has another shape.
  [[nodiscard]] HostField read_as(const Int3& extent, int dimensions) const;

 private:
  void read_header();

  std::filesystem::path path_;
  std::string type_;  // such as "<f4"
  bool fortran_order_ = false;
  int dimensions_ = 0;
  Int3 extent_ = {};
  std::size_t data_offset_ = 0;
};

/// As float64, which holds every stored value exactly.
void write_npy(const std::filesystem::path& path, const HostField& field, int dimensions);
void write_npy(std::ostream& stream, const HostField& field, int dimensions);

}  // namespace plumebench::harness
