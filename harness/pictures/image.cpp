#include "harness/pictures/image.hpp"

#include <png.h>

#include <ostream>
#include <stdexcept>

#include "harness/files/output.hpp"

namespace plumebench::harness {

std::string encode_png(const Image& image) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.width),
                .height = static_cast<png_uint_32>(image.height),
                .format = PNG_FORMAT_RGB};
  const int bottom_row_first = -3 * image.width;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string encoded(size, '\0');
  if (png_image_write_to_memory(&png, encoded.data(), &size, 0, image.bytes.data(), bottom_row_first, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode a picture: ") + static_cast<const char*>(png.message));
  }
  encoded.resize(size);
  return encoded;
}

void write_png(const std::filesystem::path& path, const Image& image) {
  const std::string encoded = encode_png(image);
  write_atomically(path, [&](std::ostream& file) { file << encoded; });
}

}  // namespace plumebench::harness
