// One compiled compute shader.
#pragma once

#include <string>

#include "glsl/gl.hpp"

namespace plumebench::glsl {

/// The driver may compile several at once, so long as nothing asks how one of them went. It lasts as long as its
/// context.
class Shader {
 public:
  /// Starts compiling `preamble` followed by a file of glsl/shaders.
  Shader(const std::string& preamble, std::string file);

  void finish_compiling();
  /// Makes it the current program. Throws DeviceError if the driver refused it.
  void use();

 private:
  std::string file_;
  GLuint program_;
  GLuint stage_;  // until it is compiled
  std::string refusal_;
};

}  // namespace plumebench::glsl
