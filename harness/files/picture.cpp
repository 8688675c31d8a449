#include "harness/files/picture.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "harness/files/output.hpp"
#include "harness/scenario/input.hpp"
#include "harness/scenario/regrid.hpp"

namespace plumebench::harness {
namespace {

constexpr int kSmallestPicture = 512;

/// The sum along z, enlarged by a whole factor if it is small.
HostField seen_along_z(const HostField& field) {
  const Int3 plane = {field.extent[0], field.extent[1], 1};
  HostField sum{plane, std::vector<double>(cell_count(plane))};
  for (auto slice = field.values.begin(); slice != field.values.end(); slice += std::ssize(sum.values)) {
    std::transform(sum.values.begin(), sum.values.end(), slice, sum.values.begin(), std::plus{});
  }
  const int zoom = ceil_div(kSmallestPicture, std::ranges::max(plane));
  const Int3 pixels = {plane[0] * zoom, plane[1] * zoom, 1};
  return resampled(sum, plane, pixels, pixels);
}

}  // namespace

void write_picture(const std::filesystem::path& path, const FlowState& flow) {
  std::vector<HostField> channels;
  for (const std::string_view name : flow.contains("red") ? Words{"red", "green", "blue"} : Words{"density"}) {
    channels.push_back(seen_along_z(flow.at(std::string(name))));
  }
  double brightest = std::numeric_limits<double>::min();
  for (const HostField& channel : channels) brightest = std::max(brightest, std::ranges::max(channel.values));

  // In 2D a root keeps thin smoke visible beside a dense source. In 3D the haze would hide the shape.
  const double gamma = flow.contains("w") ? 1 : 0.5;
  const Int3& extent = channels.front().extent;
  std::vector<png_byte> pixels(cell_count(extent) * channels.size());
#pragma omp parallel for
  for (std::size_t index = 0; index < pixels.size(); ++index) {
    const double value = std::max(channels[index % channels.size()].values[index / channels.size()], 0.0);
    pixels[index] = static_cast<png_byte>(std::lround(255 * std::pow(value / brightest, gamma)));
  }

  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(extent[0]),
                  .height = static_cast<png_uint_32>(extent[1]),
                  .format = channels.size() == 3 ? png_uint_32{PNG_FORMAT_RGB} : png_uint_32{PNG_FORMAT_GRAY}};
  const int bottom_row_first = -extent[0] * static_cast<int>(channels.size());
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<char> encoded(size);
  if (png_image_write_to_memory(&image, encoded.data(), &size, 0, pixels.data(), bottom_row_first, nullptr) == 0) {
    throw InputError("cannot write '" + path.string() + "': " + static_cast<const char*>(image.message));
  }
  write_atomically(path, [&](std::ostream& file) { file.write(encoded.data(), static_cast<std::streamsize>(size)); });
}

}  // namespace plumebench::harness
