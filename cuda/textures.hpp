// Copies of fields for the texture unit to filter, which it cannot do in a 3D buffer.
#pragma once

#include "cuda/runtime.hpp"

namespace plumebench::cuda {

class Texture {
 public:
  /// Filters linearly at normalized coordinates, and wraps or clamps as the grid does. Throws TooLarge.
  Texture(const Field& field, const Grid& grid);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  [[nodiscard]] cudaSurfaceObject_t writer() const { return writer_; }
  [[nodiscard]] cudaTextureObject_t reader() const { return reader_; }

 private:
  Handle<cudaArray_t, cudaFreeArray> array_;
  cudaSurfaceObject_t writer_ = 0;
  cudaTextureObject_t reader_ = 0;
};

}  // namespace plumebench::cuda
