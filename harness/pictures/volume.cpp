#include "harness/pictures/volume.hpp"

#include <cmath>
#include <numbers>

#include "harness/pictures/lit_smoke.hpp"

namespace plumebench::harness {
namespace {

using Point = std::array<float, 3>;  // in cells

constexpr Colour kBackground = {0.05, 0.06, 0.085};
constexpr Colour kFloor = {0.15, 0.17, 0.21};

/// The cell below a coordinate, and the share of the next. Cell `i` is centred on `i + 0.5`.
struct Tap {
  int low;
  float share;
};

Tap tap_at(float position, int cells) {
  const float centred = std::min(std::max(position - 0.5F, 0.0F), static_cast<float>(cells - 1));
  const int low = static_cast<int>(centred);
  return {low, centred - static_cast<float>(low)};
}

template <class Value>
Value blend(Value low, Value high, float share) {
  return low + share * (high - low);
}

Colour floor_at(const LitSmoke& smoke, float x, float z) {
  const Tap across = tap_at(x, smoke.cells[0]);
  const Tap deep = tap_at(z, smoke.cells[2]);
  const auto row = [&](int k) {
    return blend(smoke.light_on_floor(across.low, k), smoke.light_on_floor(across.low + 1, k), across.share);
  };
  return mixed(kBackground, kFloor, 0.25F + 0.75F * blend(row(deep.low), row(deep.low + 1), deep.share));
}

/// The rays of a square of pixels. They advance together, from one plane across their steepest axis to the next, so
/// that they read the same few voxels and their arithmetic is vectorised. A ray's depth is its way along that axis.
class Tile {
 public:
  static constexpr int kSide = 8;
  static constexpr int kRays = kSide * kSide;

  Tile(const LitSmoke& smoke, const Point& direction) : smoke_(smoke), direction_(direction) {
    axis_ = std::ranges::max_element(direction, {}, [](float part) { return std::abs(part); }) - direction.begin();
    others_ = {axis_ == 0 ? 1 : 0, axis_ == 2 ? 1 : 2};
    steepness_ = std::abs(direction[axis_]);
    // A plane through the cells' centres needs half of the voxels, but slanted rays would then step over detail.
    spacing_ = steepness_ > 0.85F ? 1 : steepness_;
    clear_.fill(1);
  }

  void aim(int ray, const Point& origin) {
    float enter = -std::numeric_limits<float>::max();
    float leave = std::numeric_limits<float>::max();
    bool ends_on_floor = false;
    for (int axis = 0; axis < 3; ++axis) {
      // A ray along a side gives infinities, which order correctly.
      const float low = -origin[axis] / direction_[axis];
      const float high = (static_cast<float>(smoke_.cells[axis]) - origin[axis]) / direction_[axis];
      enter = std::max(enter, std::min(low, high));
      if (std::max(low, high) < leave) ends_on_floor = axis == 1 && direction_[1] < 0;
      leave = std::min(leave, std::max(low, high));
    }
    const float depth = along_axis(origin[axis_]);
    for (const int i : {0, 1}) starts_[i][ray] = origin[others_[i]] - depth * slope(i);
    behind_[ray] = kBackground;
    if (!(enter < leave)) return;
    enter_[ray] = depth + enter * steepness_;
    leave_[ray] = depth + leave * steepness_;
    nearest_ = std::min(nearest_, enter_[ray]);
    if (ends_on_floor) {
      behind_[ray] = floor_at(smoke_, origin[0] + leave * direction_[0], origin[2] + leave * direction_[2]);
    }
  }

  void march() {
    constexpr int kRun = 4;
    const float farthest = std::ranges::max(leave_);
    if (!(nearest_ < farthest)) return;
    const std::array spreads = {std::ranges::minmax(starts_[0]), std::ranges::minmax(starts_[1])};
    for (int run = static_cast<int>(nearest_ / spacing_) / kRun * kRun; run * spacing_ < farthest; run += kRun) {
      const float first = (run + 0.5F) * spacing_;
      const float last = first + (kRun - 1) * spacing_;
      Int3 low;
      Int3 high;
      const auto cover = [&](int axis, std::initializer_list<float> positions) {
        const Tap highest = tap_at(std::max(positions), smoke_.cells[axis]);
        low[axis] = tap_at(std::min(positions), smoke_.cells[axis]).low;
        high[axis] = highest.low + (highest.share > 0 ? 1 : 0);
      };
      cover(axis_, {along_axis(first), along_axis(last)});
      for (const int i : {0, 1}) {
        const auto [least, most] = spreads[i];
        cover(others_[i],
              {least + first * slope(i), least + last * slope(i), most + first * slope(i), most + last * slope(i)});
      }
      if (smoke_.is_empty(low, high)) continue;
      for (int plane = run; plane < run + kRun; ++plane) absorb((plane + 0.5F) * spacing_);
      if (std::ranges::all_of(clear_, [](float clear) { return clear < 0.004F; })) break;
    }
  }

  [[nodiscard]] float shown(int ray, int part) const {
    return light_[ray][1 + part] + clear_[ray] * behind_[ray][part];
  }

 private:
  template <class Value>
  using EachRay = std::array<Value, kRays>;

  /// A coordinate from a depth, or a depth from a coordinate.
  [[nodiscard]] float along_axis(float value) const {
    return direction_[axis_] > 0 ? value : static_cast<float>(smoke_.cells[axis_]) - value;
  }
  [[nodiscard]] float slope(int other) const { return direction_[others_[other]] / steepness_; }
  [[nodiscard]] std::size_t stride(int axis) const {
    return flat_index(smoke_.stored, {axis == 0, axis == 1, axis == 2});
  }

  [[nodiscard]] EachRay<Float4> sample(float depth) const {
    std::array<EachRay<Tap>, 2> taps;
    for (const int i : {0, 1}) {
      const float shift = depth * slope(i);
      for (int ray = 0; ray < kRays; ++ray) taps[i][ray] = tap_at(starts_[i][ray] + shift, smoke_.cells[others_[i]]);
    }
    const std::size_t right = stride(others_[0]);
    const std::size_t up = stride(others_[1]);
    const auto in_layer = [&](int layer, int ray) {
      const auto* corner = &smoke_.voxels[layer * stride(axis_) + taps[0][ray].low * right + taps[1][ray].low * up];
      const auto row = [&](const LitSmoke::Packed* left) {
        return blend(LitSmoke::unpacked(*left), LitSmoke::unpacked(left[right]), taps[0][ray].share);
      };
      return blend(row(corner), row(corner + up), taps[1][ray].share);
    };
    const Tap layer = tap_at(along_axis(depth), smoke_.cells[axis_]);
    EachRay<Float4> voxels;
    for (int ray = 0; ray < kRays; ++ray) voxels[ray] = in_layer(layer.low, ray);
    for (int ray = 0; layer.share > 0 && ray < kRays; ++ray) {
      voxels[ray] = blend(voxels[ray], in_layer(layer.low + 1, ray), layer.share);
    }
    return voxels;
  }

  /// Takes the rays through the slab around one plane, as far as each is in the box.
  void absorb(float depth) {
    const EachRay<Float4> voxels = sample(depth);
    EachRay<float> weights;
    for (int ray = 0; ray < kRays; ++ray) {
      const float inside = std::min(depth + spacing_ / 2, leave_[ray]) - std::max(depth - spacing_ / 2, enter_[ray]);
      const float way = std::max(inside, 0.0F) * (1 / steepness_);
      weights[ray] = clear_[ray] * way * opacity_per_depth(voxels[ray][0] * way);
      clear_[ray] = std::max(clear_[ray] - weights[ray] * voxels[ray][0], 1e-10F);  // subnormal numbers are slow
    }
    for (int ray = 0; ray < kRays; ++ray) light_[ray] += weights[ray] * voxels[ray];
  }

  const LitSmoke& smoke_;
  Point direction_;
  int axis_;
  std::array<int, 2> others_;
  float steepness_;
  float spacing_;
  float nearest_ = std::numeric_limits<float>::max();
  /// On the other two axes, at a depth of zero.
  std::array<EachRay<float>, 2> starts_;
  /// The depths between which a ray is in the box.
  EachRay<float> enter_ = {};
  EachRay<float> leave_ = {};
  EachRay<float> clear_;
  EachRay<Float4> light_ = {};
  EachRay<Colour> behind_;
};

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
  const LitSmoke smoke = illuminate(density, dyes, solids, scale);
  const Rays rays(smoke.cells, camera);
  Image image{pixels, pixels, std::vector<std::uint8_t>(std::size_t{3} * pixels * pixels)};
#pragma omp parallel for schedule(dynamic)
  for (int bottom = 0; bottom < pixels; bottom += Tile::kSide) {
    for (int left = 0; left < pixels; left += Tile::kSide) {
      const auto pixel_of = [&](int ray) {
        return Int3{std::min(left + ray % Tile::kSide, pixels - 1), std::min(bottom + ray / Tile::kSide, pixels - 1),
                    0};
      };
      Tile tile(smoke, rays.direction());
      for (int ray = 0; ray < Tile::kRays; ++ray) {
        tile.aim(ray, rays.origin((pixel_of(ray)[0] + 0.5) / pixels, (pixel_of(ray)[1] + 0.5) / pixels));
      }
      tile.march();
      for (int ray = 0; ray < Tile::kRays; ++ray) {
        std::uint8_t* bytes = &image.bytes[3 * flat_index({pixels, pixels, 1}, pixel_of(ray))];
        for (int part = 0; part < 3; ++part) bytes[part] = byte_of(tile.shown(ray, part));
      }
    }
  }
  return image;
}

Vec3 point_in_volume(const Int3& cells, const Camera& camera, double x, double y) {
  const Point point = Rays(cells, camera).origin(x, y);
  return {point[0], point[1], point[2]};
}

}  // namespace plumebench::harness
