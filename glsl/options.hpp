#pragma once

#include "solvers/backend.hpp"

namespace plumebench::glsl {

enum class Storage {
  buffer,
  image,   // a texture a field, as engines keep them
  packed,  // like `image`, with density and temperature in one RG texture
};

enum class Rounding {
  nearest,
  native,  // `imageStore` makes the halves, and on most drivers truncates
};

struct Options {
  Kernels kernels = Kernels::tuned;
  Storage storage = Storage::buffer;
  Rounding rounding = Rounding::nearest;
};

}  // namespace plumebench::glsl
