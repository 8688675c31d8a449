// The loops along a row are kept simple and apart, so that the compiler vectorises each.
#include "harness/pictures/lit_smoke.hpp"

#include <cstring>
#include <numeric>

#include "solvers/host_values.hpp"

namespace plumebench::harness {
namespace {

/// Of the densest smoke, across the domain's longest axis.
constexpr float kOpticalDepth = 60;
/// Light goes deeper than sight does, which stands in for multiple scattering.
constexpr float kShadowStrength = 0.35F;
/// For each cell: a wall of one is nearly opaque, and a ball's shading is still gradual.
constexpr float kSolidExtinction = 3;
/// A cell with less extinction is empty, and more than the most looks no different.
constexpr float kFaintest = 1e-5F;
constexpr float kThickest = 1e4F;
/// Keeps deep shadow clear of subnormal numbers, which are slow.
constexpr float kDarkest = 1e-10F;
/// So that a lit solid is a little brighter than a flat picture's.
constexpr float kSolidTint = 1.5F;
/// How far the light comes from the left and the front for each cell that it falls.
constexpr float kLightFromLeft = 0.7F;
constexpr float kLightFromFront = 0.45F;

/// The side of the blocks by which rays cross empty space, in cells.
constexpr int kBlock = 4;

constexpr Colour kLit = {1, 0.96, 0.9};
constexpr Colour kShaded = {0.2, 0.25, 0.36};

LitSmoke::Packed packed(float extinction, float light, const Colour& tint) {
  const auto rounded = [](float value) {
    return static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(value) + 0x8000) >> 16);
  };
  const Colour shade = mixed(kShaded, kLit, light);
  const auto part = [&](int index) { return rounded(extinction * shade[index] * tint[index]); };
  return {rounded(extinction), part(0), part(1), part(2)};
}

struct Scene {
  /// Of the row that begins at `first`. Gives whether any cell is not empty.
  bool find_extinction(std::size_t first, std::span<float> row) const {
    const double* values = &density.values[first];
    for (std::size_t x = 0; x < row.size(); ++x) row[x] = static_cast<float>(values[x] * extinction_per_density);
    for (std::size_t x = 0; solids != nullptr && x < row.size(); ++x) {
      if (is_solid(first + x)) row[x] = kSolidExtinction;
    }
    std::uint32_t bits = 0;
    for (float& extinction : row) {
      const float limited = std::min(extinction, kThickest);
      extinction = limited >= kFaintest ? limited : 0;
      bits |= std::bit_cast<std::uint32_t>(extinction);
    }
    return bits != 0;
  }

  [[nodiscard]] bool is_solid(std::size_t index) const {
    return solids != nullptr && solids->matter[index] != Matter::fluid;
  }
  [[nodiscard]] bool is_white(std::size_t index) const { return dyes.empty() && !is_solid(index); }

  [[nodiscard]] Colour tint(std::size_t index) const {
    const auto part = [&](int channel) {
      if (is_solid(index)) return kSolidTint * kSolidColour[channel];
      return static_cast<float>(std::clamp(dyes[channel]->values[index] / density.values[index], 0.0, 1.0));
    };
    return {part(0), part(1), part(2)};
  }

  const HostField& density;
  std::span<const HostField* const> dyes;
  const Solids* solids;
  double extinction_per_density;
};

/// From what left the row above and the one in front of that. The left side lets in full light.
void gather_light(const float* above, const float* above_front, std::span<float> light) {
  const auto from = [&](std::size_t x) { return above[x] + kLightFromFront * (above_front[x] - above[x]); };
  light[0] = 1;
  for (std::size_t x = 1; x < light.size(); ++x) light[x] = from(x) + kLightFromLeft * (from(x - 1) - from(x));
}

void shade_row(const Scene& scene, std::size_t first, std::span<const float> extinction, std::span<float> light,
               LitSmoke::Packed* voxels) {
  for (std::size_t x = 0; x < light.size(); ++x) voxels[x] = packed(extinction[x], light[x], {1, 1, 1});
  if (scene.solids != nullptr || !scene.dyes.empty()) {
    for (std::size_t x = 0; x < light.size(); ++x) {
      if (extinction[x] == 0 || scene.is_white(first + x)) continue;
      voxels[x] = packed(extinction[x], light[x], scene.tint(first + x));
    }
  }
  for (std::size_t x = 0; x < light.size(); ++x) {
    const float depth = kShadowStrength * extinction[x];
    light[x] = light[x] * (1 - depth * opacity_per_depth(depth)) + kDarkest;
  }
}

}  // namespace

bool LitSmoke::is_empty(const Int3& low, const Int3& high) const {
  const auto last = [&](int axis) { return std::min(high[axis] / kBlock, blocks[axis] - 1); };
  for (int z = low[2] / kBlock; z <= last(2); ++z) {
    for (int y = low[1] / kBlock; y <= last(1); ++y) {
      for (int x = low[0] / kBlock; x <= last(0); ++x) {
        if (has_smoke[flat_index(blocks, {x, y, z})] != 0) return false;
      }
    }
  }
  return true;
}

// Carries the light down one layer at a time, so that shadows cost one pass over the cells.
LitSmoke illuminate(const HostField& density, std::span<const HostField* const> dyes, const Solids* solids,
                    double scale) {
  const Int3& cells = density.extent;
  const Scene scene{density, dyes, solids, kOpticalDepth / scale / std::ranges::max(cells)};
  LitSmoke smoke{cells};
  for (int axis = 0; axis < 3; ++axis) {
    smoke.stored[axis] = cells[axis] + 1;
    smoke.blocks[axis] = ceil_div(cells[axis], kBlock);
  }
  smoke.voxels = unset_values<LitSmoke::Packed>(cell_count(smoke.stored));
  smoke.has_smoke.resize(cell_count(smoke.blocks));
  const auto voxel_row = [&](int y, int z) { return &smoke.voxels[flat_index(smoke.stored, {0, y, z})]; };
  const auto clear_row = [&](int y, int z) {
    std::memset(voxel_row(y, z), 0, smoke.stored[0] * sizeof(LitSmoke::Packed));
  };
  for (int y = 0; y <= cells[1]; ++y) clear_row(y, cells[2]);
  for (int z = 0; z < cells[2]; ++z) clear_row(cells[1], z);

  // What leaves the even layers, and the odd ones, as [z][x].
  const std::size_t width = cells[0];
  std::array<std::vector<float>, 2> leaving;
  leaving.fill(std::vector<float>(width * cells[2], 1));
  const auto light_row = [&](int y, int z, std::span<float> extinction) {
    const std::vector<float>& above = leaving[(y + 1) % 2];
    const std::span light(&leaving[y % 2][z * width], width);
    gather_light(&above[z * width], &above[std::min(z + 1, cells[2] - 1) * width], light);
    const std::size_t first = flat_index(cells, {0, y, z});
    if (!scene.find_extinction(first, extinction.first(width))) return clear_row(y, z);
    shade_row(scene, first, extinction, light, voxel_row(y, z));
    voxel_row(y, z)[width] = {};
    std::uint8_t* marks = &smoke.has_smoke[flat_index(smoke.blocks, {0, y / kBlock, z / kBlock})];
    for (std::size_t x = 0; x < width; x += kBlock) {
      if (std::reduce(&extinction[x], &extinction[x] + kBlock) > 0) marks[x / kBlock] = 1;
    }
  };
#pragma omp parallel if (leaving[0].size() > 16384)
  {
    std::vector<float> extinction(smoke.blocks[0] * kBlock);
    for (int y = cells[1] - 1; y >= 0; --y) {
      // No two threads share a block.
#pragma omp for schedule(static, kBlock)
      for (int z = 0; z < cells[2]; ++z) light_row(y, z, extinction);
    }
  }
  smoke.floor_light = std::move(leaving[0]);
  return smoke;
}

}  // namespace plumebench::harness
