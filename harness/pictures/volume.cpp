#include "harness/pictures/volume.hpp"

#include <cmath>
#include <numbers>

namespace plumebench::harness {
namespace {

using Point = std::array<float, 3>;  // in cells

/// Of the densest smoke, across the domain's longest axis.
constexpr float kOpticalDepth = 60;
/// Light goes deeper than sight does, which stands in for multiple scattering.
constexpr float kShadowStrength = 0.35F;
/// For each cell: a wall of one is nearly opaque, and a ball's shading is still gradual.
constexpr float kSolidExtinction = 3;
/// So that a lit solid is a little brighter than a flat picture's.
constexpr float kSolidTint = 1.5F;
/// How far the light comes from the left and the front for each cell that it falls.
constexpr float kLightSlantX = -0.7F;
constexpr float kLightSlantZ = 0.45F;

constexpr Colour kLit = {1, 0.96, 0.9};
constexpr Colour kShaded = {0.2, 0.25, 0.36};
constexpr Colour kBackground = {0.05, 0.06, 0.085};
constexpr Colour kFloor = {0.15, 0.17, 0.21};

/// Extinction per cell, then the colour times that, so that empty cells lend their neighbours no colour.
using Voxel = std::array<float, 4>;

/// A voxel with less extinction is not drawn.
constexpr float kFaintest = 1e-5F;
/// The side of the blocks by which rays cross empty space, in cells.
constexpr int kBlock = 4;

struct LitSmoke {
  Int3 cells;
  std::vector<Voxel> voxels;
  /// The share of the light that reaches each cell of the floor, as [z][x].
  std::vector<float> floor_light;
  Int3 blocks;
  /// By block: whether it, or one that touches it, has anything to draw.
  std::vector<std::uint8_t> near_smoke;
};

/// The two cells on either side of a coordinate, and the share of the higher.
struct Tap {
  Tap(float position, int cells) {
    const float centred = std::clamp(position - 0.5F, 0.0F, static_cast<float>(cells - 1));
    low = static_cast<int>(centred);
    high = std::min(low + 1, cells - 1);
    share = centred - static_cast<float>(low);
  }
  int low;
  int high;
  float share;
};

float light_at(const std::vector<float>& layer, const Int3& cells, float x, float z) {
  if (x < 0 || z < 0 || x > cells[0] || z > cells[2]) return 1;
  const Tap across(x, cells[0]);
  const Tap deep(z, cells[2]);
  const auto row = [&](std::size_t k) {
    return std::lerp(layer[k * cells[0] + across.low], layer[k * cells[0] + across.high], across.share);
  };
  return std::lerp(row(deep.low), row(deep.high), deep.share);
}

/// Carries the light down one layer at a time, so that shadows cost one pass over the cells.
LitSmoke illuminate(const HostField& density, std::span<const HostField* const> dyes, const Solids* solids,
                    double scale) {
  const Int3& cells = density.extent;
  const double extinction_per_density = kOpticalDepth / scale / std::ranges::max(cells);
  LitSmoke smoke{cells, std::vector<Voxel>(cell_count(cells))};
  std::vector<float> above(cell_count({cells[0], 1, cells[2]}), 1);
  std::vector<float> below = above;
  for (int y = cells[1] - 1; y >= 0; --y) {
#pragma omp parallel for if (above.size() > 16384)
    for (int z = 0; z < cells[2]; ++z) {
      for (int x = 0; x < cells[0]; ++x) {
        const std::size_t index = flat_index(cells, {x, y, z});
        const bool solid = solids != nullptr && solids->matter[index] != Matter::fluid;
        const auto extinction =
            solid ? kSolidExtinction : static_cast<float>(std::fmax(density.values[index], 0) * extinction_per_density);
        const float light = light_at(above, cells, x + 0.5F + kLightSlantX, z + 0.5F + kLightSlantZ);
        below[flat_index({cells[0], 1, cells[2]}, {x, 0, z})] = light * std::exp(-kShadowStrength * extinction);
        if (extinction == 0) continue;
        const Colour shade = mixed(kShaded, kLit, light);
        smoke.voxels[index][0] = extinction;
        for (int part = 0; part < 3; ++part) {
          const double tint = solid          ? kSolidTint * kSolidColour[part]
                              : dyes.empty() ? 1
                                             : std::clamp(dyes[part]->values[index] / density.values[index], 0.0, 1.0);
          smoke.voxels[index][1 + part] = extinction * shade[part] * static_cast<float>(tint);
        }
      }
    }
    std::swap(above, below);
  }
  smoke.floor_light = std::move(above);
  return smoke;
}

void find_smoke(LitSmoke& smoke) {
  Int3& blocks = smoke.blocks;
  for (int axis = 0; axis < 3; ++axis) blocks[axis] = ceil_div(smoke.cells[axis], kBlock);
  std::vector<std::uint8_t> has_smoke(cell_count(blocks));
#pragma omp parallel for
  for (int layer = 0; layer < blocks[2]; ++layer) {
    for_each_index({smoke.cells[0], smoke.cells[1], std::min(kBlock, smoke.cells[2] - layer * kBlock)},
                   [&](const Int3& at) {
                     if (smoke.voxels[flat_index(smoke.cells, {at[0], at[1], layer * kBlock + at[2]})][0] < kFaintest)
                       return;
                     has_smoke[flat_index(blocks, {at[0] / kBlock, at[1] / kBlock, layer})] = 1;
                   });
  }
  smoke.near_smoke.resize(has_smoke.size());
  for_each_index(blocks, [&](const Int3& block) {
    if (has_smoke[flat_index(blocks, block)] == 0) return;
    for_each_index({3, 3, 3}, [&](Int3 other) {
      for (int axis = 0; axis < 3; ++axis) other[axis] = std::clamp(block[axis] + other[axis] - 1, 0, blocks[axis] - 1);
      smoke.near_smoke[flat_index(blocks, other)] = 1;
    });
  });
}

/// If not, there is nothing to draw within `kBlock - 1` cells of the point.
bool is_near_smoke(const LitSmoke& smoke, const Point& at) {
  const auto block = [&](int axis) {
    return std::clamp(static_cast<int>(at[axis]) / kBlock, 0, smoke.blocks[axis] - 1);
  };
  return smoke.near_smoke[flat_index(smoke.blocks, {block(0), block(1), block(2)})] != 0;
}

Voxel sample(const LitSmoke& smoke, const Point& at) {
  const auto blend = [](const Tap& tap, const auto& voxel_at) {
    Voxel low = voxel_at(tap.low);
    const Voxel high = voxel_at(tap.high);
    for (int part = 0; part < 4; ++part) low[part] += tap.share * (high[part] - low[part]);
    return low;
  };
  const Tap x(at[0], smoke.cells[0]);
  const Tap y(at[1], smoke.cells[1]);
  return blend(Tap(at[2], smoke.cells[2]), [&](int k) {
    return blend(y, [&](int j) {
      return blend(x, [&](int i) { return smoke.voxels[flat_index(smoke.cells, {i, j, k})]; });
    });
  });
}

Colour march(const LitSmoke& smoke, const Point& origin, const Point& direction) {
  float enter = -std::numeric_limits<float>::max();
  float leave = std::numeric_limits<float>::max();
  bool ends_on_floor = false;
  for (int axis = 0; axis < 3; ++axis) {
    // A ray along a side gives infinities, which order correctly.
    const float low = -origin[axis] / direction[axis];
    const float high = (static_cast<float>(smoke.cells[axis]) - origin[axis]) / direction[axis];
    enter = std::max(enter, std::min(low, high));
    if (std::max(low, high) < leave) ends_on_floor = axis == 1 && direction[1] < 0;
    leave = std::min(leave, std::max(low, high));
  }
  if (!(enter < leave)) return kBackground;

  const auto point_at = [&](float distance) {
    return Point{origin[0] + distance * direction[0], origin[1] + distance * direction[1],
                 origin[2] + distance * direction[2]};
  };
  const int samples = static_cast<int>(leave - enter) + 1;
  const float stride = (leave - enter) / static_cast<float>(samples);
  Colour colour = {};
  float clear = 1;
  const auto sample_point = [&](int i) { return point_at(enter + (static_cast<float>(i) + 0.5F) * stride); };
  // Samples are at most a cell apart, so one look at the blocks serves for a run of them.
  constexpr int kRun = 2 * (kBlock - 1) + 1;
  for (int i = 0; i < samples && clear > 0.004F; ++i) {
    while (i % kRun == 0 && i < samples && !is_near_smoke(smoke, sample_point(i + kRun / 2))) i += kRun;
    if (i >= samples) break;
    const Voxel voxel = sample(smoke, sample_point(i));
    if (voxel[0] < kFaintest) continue;
    const float hidden = clear * (1 - std::exp(-voxel[0] * stride));
    for (int part = 0; part < 3; ++part) colour[part] += hidden * voxel[1 + part] / voxel[0];
    clear -= hidden;
  }
  const Point end = point_at(leave);
  const Colour behind = ends_on_floor ? mixed(kBackground, kFloor,
                                              0.25F + 0.75F * light_at(smoke.floor_light, smoke.cells, end[0], end[2]))
                                      : kBackground;
  for (int part = 0; part < 3; ++part) colour[part] += clear * behind[part];
  return colour;
}

/// Where the rays start, and which way they go.
class Rays {
 public:
  Rays(const Int3& cells, const Camera& camera) : cells_(cells) {
    const auto azimuth = static_cast<float>(camera.azimuth * std::numbers::pi / 180);
    const auto elevation = static_cast<float>(camera.elevation * std::numbers::pi / 180);
    const float level = std::cos(elevation);
    const float tilt = std::sin(elevation);
    right_ = {std::cos(azimuth), 0, -std::sin(azimuth)};
    up_ = {right_[2] * tilt, level, -right_[0] * tilt};
    direction_ = {right_[2] * level, -tilt, -right_[0] * level};
    // The box fits at every azimuth, so that it keeps its size as the camera orbits.
    const auto width = static_cast<float>(std::hypot(cells[0], cells[2]));
    side_ = std::max(width, static_cast<float>(cells[1]) * level + width * std::abs(tilt));
  }

  [[nodiscard]] Point origin(double x, double y) const {
    Point point;
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = static_cast<float>(0.5 * cells_[axis] + side_ * ((x - 0.5) * right_[axis] + (y - 0.5) * up_[axis]));
    }
    return point;
  }
  [[nodiscard]] const Point& direction() const { return direction_; }

 private:
  Int3 cells_;
  Point right_;
  Point up_;
  Point direction_;
  float side_;
};

}  // namespace

Image paint_volume(const HostField& density, std::span<const HostField* const> dyes, const Solids* solids, double scale,
                   const Camera& camera, int pixels) {
  LitSmoke smoke = illuminate(density, dyes, solids, scale);
  find_smoke(smoke);
  const Rays rays(smoke.cells, camera);
  return paint_pixels(pixels, pixels, [&](int x, int y) {
    return march(smoke, rays.origin((x + 0.5) / pixels, (y + 0.5) / pixels), rays.direction());
  });
}

Vec3 point_in_volume(const Int3& cells, const Camera& camera, double x, double y) {
  const Point point = Rays(cells, camera).origin(x, y);
  return {point[0], point[1], point[2]};
}

}  // namespace plumebench::harness
