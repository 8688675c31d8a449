#include "harness/pictures/plane.hpp"

#include <cmath>

#include "harness/scenario/regrid.hpp"
#include "solvers/host_values.hpp"

namespace plumebench::harness {
namespace {

HostField at_picture_size(const HostField& plane, int pixels) {
  const double zoom = static_cast<double>(pixels) / std::max(plane.extent[0], plane.extent[1]);
  const auto zoomed = [&](int cells) { return std::max(static_cast<int>(std::lround(cells * zoom)), 1); };
  const Int3 size = {zoomed(plane.extent[0]), zoomed(plane.extent[1]), 1};
  return resampled(plane, plane.extent, size, size);
}

/// From -1 to 1. The root keeps thin smoke visible beside a dense source.
float strength(const HostField& picture, int x, int y, double scale) {
  const double value = picture.values[flat_index(picture.extent, {x, y, 0})];
  return static_cast<float>(std::copysign(std::sqrt(std::fmin(std::abs(value) / scale, 1)), value));
}

/// Spreads `stops` evenly over the strengths from `lowest` to 1.
Image paint_ramp(const HostField& plane, double scale, int pixels, std::span<const Colour> stops, float lowest) {
  const HostField picture = at_picture_size(plane, pixels);
  const int spans = static_cast<int>(stops.size()) - 1;
  return paint_pixels(picture.extent[0], picture.extent[1], [&](int x, int y) {
    const float place = std::max(strength(picture, x, y, scale) - lowest, 0.0F) / (1 - lowest) * spans;
    const int stop = std::min(static_cast<int>(place), spans - 1);
    return mixed(stops[stop], stops[stop + 1], place - stop);
  });
}

}  // namespace

HostField middle_slice(const HostField& field, int axis) {
  const int right = axis == 0 ? 2 : 0;
  const int up = axis == 1 ? 2 : 1;
  HostField plane{{field.extent[right], field.extent[up], 1}};
  if (axis == 2) {  // the layer is in one piece
    const std::size_t first = flat_index(field.extent, {0, 0, field.extent[2] / 2});
    return {plane.extent, copy_of(std::span(field.values).subspan(first, cell_count(plane.extent)))};
  }
  Int3 cell = {};
  cell[axis] = field.extent[axis] / 2;
  for (cell[up] = 0; cell[up] < field.extent[up]; ++cell[up]) {
    for (cell[right] = 0; cell[right] < field.extent[right]; ++cell[right]) {
      plane.values.push_back(field.values[flat_index(field.extent, cell)]);
    }
  }
  return plane;
}

Image paint_smoke(std::span<const HostField> planes, double scale, int pixels) {
  std::vector<HostField> pictures;
  for (const HostField& plane : planes) pictures.push_back(at_picture_size(plane, pixels));
  return paint_pixels(pictures[0].extent[0], pictures[0].extent[1], [&](int x, int y) {
    const auto channel = [&](std::size_t index) { return strength(pictures[index], x, y, scale); };
    const float first = channel(0);
    return pictures.size() == 1 ? Colour{first, first, first} : Colour{first, channel(1), channel(2)};
  });
}

Image paint_magnitude(const HostField& plane, double scale, int pixels) {
  constexpr std::array<Colour, 5> kStops = {
      {{0, 0, 0}, {0.25, 0.06, 0.45}, {0.7, 0.2, 0.4}, {0.97, 0.55, 0.12}, {1, 0.98, 0.7}}};
  return paint_ramp(plane, scale, pixels, kStops, 0);
}

Image paint_signed(const HostField& plane, double scale, int pixels) {
  constexpr std::array<Colour, 5> kStops = {
      {{0.05, 0.2, 0.55}, {0.45, 0.68, 0.87}, {1, 1, 1}, {0.95, 0.6, 0.42}, {0.6, 0.05, 0.1}}};
  return paint_ramp(plane, scale, pixels, kStops, -1);
}

void paint_solids(Image& image, const HostField& solid) {
  const Int3 size = {image.width, image.height, 1};
  for_each_index(size, [&](const Int3& pixel) {
    const auto under = [&](int axis) {
      return static_cast<int>((pixel[axis] + 0.5) * solid.extent[axis] / size[axis]);
    };
    if (solid.values[flat_index(solid.extent, {under(0), under(1), 0})] == 0) return;
    std::ranges::transform(kSolidColour, &image.bytes[3 * flat_index(size, pixel)], byte_of);
  });
}

}  // namespace plumebench::harness
