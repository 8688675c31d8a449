// What a linked compute shader takes, by OpenGL's program introspection.
#pragma once

#include "glsl/gl.hpp"
#include "harness/user_kernel/kernel.hpp"

namespace plumebench::harness::user {

Interface introspect(GLuint program, const Source& source);

/// OpenGL's names for the formats of GLSL's layout qualifiers.
const std::map<std::string, GLenum>& image_formats();

}  // namespace plumebench::harness::user
