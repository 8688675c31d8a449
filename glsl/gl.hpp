// OpenGL's declarations, and ownership of its objects.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <memory>
#include <type_traits>
#include <utility>

namespace plumebench::glsl {

template <void (*Delete)(GLsizei, const GLuint*)>
class Object {
 public:
  Object() = default;
  explicit Object(GLuint name) : name_(name) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~Object() {
    if (name_ != 0) Delete(1, &name_);
  }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
};

using Buffer = Object<glDeleteBuffers>;
using Texture = Object<glDeleteTextures>;
using Query = Object<glDeleteQueries>;

struct DeleteFence {
  void operator()(GLsync fence) const { glDeleteSync(fence); }
};
using Fence = std::unique_ptr<std::remove_pointer_t<GLsync>, DeleteFence>;

inline Buffer make_buffer(std::size_t bytes, const void* data, GLbitfield flags) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferStorage(name, static_cast<GLsizeiptr>(bytes), data, flags);
  return Buffer(name);
}

inline GLint64 gl_integer(GLenum name) {
  GLint64 value = 0;
  glGetInteger64v(name, &value);
  return value;
}

}  // namespace plumebench::glsl
