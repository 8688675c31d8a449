#include "cuda/textures.hpp"

#include "solvers/memory.hpp"

namespace plumebench::cuda {
namespace {

void require_texture_size(const Field& field, int dimensions) {
  constexpr std::array kFlat = {cudaDevAttrMaxSurface2DWidth, cudaDevAttrMaxSurface2DHeight};
  constexpr std::array kSolid = {cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight,
                                 cudaDevAttrMaxTexture3DDepth};
  for (int axis = 0; axis < dimensions; ++axis) {
    const int limit = device_attribute(dimensions == 2 ? kFlat[axis] : kSolid[axis]);
    if (field.extent[axis] <= limit) continue;
    throw TooLarge("the field '" + std::string(field.name) + "' is longer than the " + std::to_string(limit) +
                   " values that a CUDA texture holds");
  }
  require_memory(cell_count(field.extent) * bytes_per_value(field.format), free_memory(),
                 "memory for a texture to filter");
}

int row_bytes(const Field& field) {
  return row_pitch(field.extent[0]) * static_cast<int>(bytes_per_value(field.format));
}

}  // namespace

bool Texture::reads_in_place(const Field& field, const Grid& grid) {
  return grid.dimensions == 2 && row_bytes(field) % device_attribute(cudaDevAttrTexturePitchAlignment) == 0 &&
         field.extent[0] <= device_attribute(cudaDevAttrMaxTexture2DLinearWidth) &&
         field.extent[1] <= device_attribute(cudaDevAttrMaxTexture2DLinearHeight);
}

Texture::Texture(const Field& field, const Grid& grid, void* buffer) {
  const auto length = [&](int axis) {
    return axis < grid.dimensions ? static_cast<std::size_t>(field.extent[axis]) : 0;
  };
  const cudaChannelFormatDesc format{.x = field.format == Format::fp16 ? 16 : 32, .f = cudaChannelFormatKindFloat};
  cudaResourceDesc resource{.resType = buffer != nullptr ? cudaResourceTypePitch2D : cudaResourceTypeArray};
  if (buffer != nullptr) {
    resource.res.pitch2D = {buffer, format, length(0), length(1), static_cast<std::size_t>(row_bytes(field))};
  } else {
    require_texture_size(field, grid.dimensions);
    array_ = create<decltype(array_)>("making a texture", cudaMalloc3DArray, &format,
                                      cudaExtent{length(0), length(1), length(2)}, cudaArraySurfaceLoadStore);
    resource.res.array.array = array_.get();
    check(cudaCreateSurfaceObject(&writer_, &resource), "making a surface");
  }
  cudaTextureDesc sampling{.filterMode = cudaFilterModeLinear, .normalizedCoords = 1};
  for (int axis = 0; axis < 3; ++axis) {
    sampling.addressMode[axis] = grid.periodic[axis] ? cudaAddressModeWrap : cudaAddressModeClamp;
  }
  check(cudaCreateTextureObject(&reader_, &resource, &sampling, nullptr), "making a texture");
}

Texture::~Texture() {
  cudaDestroyTextureObject(reader_);
  if (array_) cudaDestroySurfaceObject(writer_);
}

}  // namespace plumebench::cuda
