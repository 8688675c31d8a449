// 3D smoke with its shadows, in the form that rays read.
#pragma once

#include <bit>
#include <span>

#include "harness/pictures/image.hpp"
#include "solvers/scenario.hpp"

namespace plumebench::harness {

using Float4 = float __attribute__((vector_size(16)));

/// `(1 - exp(-depth)) / depth`, from the first terms of the series of `exp(depth)`.
inline float opacity_per_depth(float depth) {
  const float series = 1 + depth * (1.0F / 2 + depth * (1.0F / 6 + depth * (1.0F / 24)));
  return series / (1 + depth * series);
}

struct LitSmoke {
  /// The upper halves of four floats: as fine as a pixel's bytes, and half the memory to write and read.
  using Packed = std::array<std::uint16_t, 4>;

  static Float4 unpacked(const Packed& voxel) {
    using Halves = std::uint16_t __attribute__((vector_size(16)));
    using Words = std::uint64_t __attribute__((vector_size(16)));
    const auto halves = std::bit_cast<Halves>(Words{std::bit_cast<std::uint64_t>(voxel), 0});
    return std::bit_cast<Float4>(__builtin_shufflevector(Halves{}, halves, 0, 8, 1, 9, 2, 10, 3, 11));
  }

  /// Whether the cells from `low` to `high`, inclusive, are sure to be empty.
  [[nodiscard]] bool is_empty(const Int3& low, const Int3& high) const;

  /// The share of the light that reaches the floor.
  [[nodiscard]] float light_on_floor(int x, int z) const {
    return floor_light[flat_index({cells[0], 1, cells[2]}, {std::min(x, cells[0] - 1), 0, std::min(z, cells[2] - 1)})];
  }

  Int3 cells;
  Int3 stored;
  Int3 blocks;
  /// Extinction per cell, then the colour times that, so that empty cells lend their neighbours no colour. The `stored`
  /// extent has one more cell on each axis, which is empty.
  std::vector<Packed> voxels;
  std::vector<float> floor_light;
  /// By block: whether it has anything to draw.
  std::vector<std::uint8_t> has_smoke;
};

/// The arguments are those of `paint_volume`.
LitSmoke illuminate(const HostField& density, std::span<const HostField* const> dyes, const Solids* solids,
                    double scale);

}  // namespace plumebench::harness
