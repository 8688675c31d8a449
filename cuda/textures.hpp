// Fields as the texture unit filters them: in place in 2D, and as copies in 3D, where it cannot read a buffer.
#pragma once

#include "cuda/runtime.hpp"

namespace plumebench::cuda {

class Texture {
 public:
  /// Filters linearly at normalized coordinates, and wraps or clamps as the grid does. It reads the field's `buffer`,
  /// or if that is null a copy, which `writer` fills. Throws TooLarge.
  Texture(const Field& field, const Grid& grid, void* buffer);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  /// Whether the texture unit can read the field's buffer.
  static bool reads_in_place(const Field& field, const Grid& grid);

  [[nodiscard]] cudaSurfaceObject_t writer() const { return writer_; }
  [[nodiscard]] cudaTextureObject_t reader() const { return reader_; }

 private:
  Handle<cudaArray_t, cudaFreeArray> array_;
  cudaSurfaceObject_t writer_ = 0;
  cudaTextureObject_t reader_ = 0;
};

}  // namespace plumebench::cuda
