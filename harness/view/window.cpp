#include "harness/view/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <dlfcn.h>

#include <cmath>

#include "glsl/context.hpp"
#include "solvers/backend.hpp"

namespace plumebench::harness {
namespace {

/// Loaded on first use, since a program that linked GLFW would not start on a compute node without X's libraries.
void* glfw_function(const char* name) {
  static void* const library = dlopen("libglfw.so.3", RTLD_NOW);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) throw DeviceError("view needs a display, and GLFW 3.3 (libglfw.so.3) to open it");
  return function;
}
#define GLFW(name) reinterpret_cast<decltype(&(name))>(glfw_function(#name))

[[noreturn]] void give_up(const std::string& what) {
  const char* cause = nullptr;
  GLFW(glfwGetError)(&cause);
  const std::string message = what + (cause != nullptr ? std::string(": ") + cause : "");
  GLFW(glfwTerminate)();
  throw DeviceError(message);
}

Input& input_of(GLFWwindow* window) { return *static_cast<Input*>(GLFW(glfwGetWindowUserPointer)(window)); }

// Characters and not key codes, so that the keys are where the user's layout has them.
void on_character(GLFWwindow* window, unsigned code) {
  if (code < 128) input_of(window).keys += static_cast<char>(std::tolower(static_cast<int>(code)));
}

void on_key(GLFWwindow* window, int key, int /*scancode*/, int action, int /*modifiers*/) {
  if (action != GLFW_PRESS) return;
  if (key == GLFW_KEY_TAB) input_of(window).keys += '\t';
  if (key == GLFW_KEY_ESCAPE) GLFW(glfwSetWindowShouldClose)(window, GLFW_TRUE);
}

std::array<int, 2> pixels_of(GLFWwindow* window) {
  std::array<int, 2> size = {};
  GLFW(glfwGetFramebufferSize)(window, &size[0], &size[1]);
  return {std::max(size[0], 1), std::max(size[1], 1)};
}

}  // namespace

void Window::Close::operator()(GLFWwindow* /*window*/) const { GLFW(glfwTerminate)(); }

Window::Window(int width, int height) {
  if (GLFW(glfwInit)() == GLFW_FALSE) give_up("view needs a display (`simulate --frames` does not)");
  GLFW(glfwWindowHint)(GLFW_CONTEXT_VERSION_MAJOR, 4);
  GLFW(glfwWindowHint)(GLFW_CONTEXT_VERSION_MINOR, 5);
  GLFW(glfwWindowHint)(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  window_.reset(GLFW(glfwCreateWindow)(width, height, "plumebench", nullptr, nullptr));
  if (!window_) give_up("the display gave no OpenGL 4.5 window");
  GLFW(glfwMakeContextCurrent)(window_.get());
  // A click that is shorter than a frame still counts.
  GLFW(glfwSetInputMode)(window_.get(), GLFW_STICKY_MOUSE_BUTTONS, GLFW_TRUE);
}

Input Window::poll() {
  GLFWwindow* window = window_.get();
  Input input;
  // GLFW may also call back from other functions, when `input` is gone.
  GLFW(glfwSetWindowUserPointer)(window, &input);
  GLFW(glfwSetCharCallback)(window, on_character);
  GLFW(glfwSetKeyCallback)(window, on_key);
  GLFW(glfwPollEvents)();
  GLFW(glfwSetCharCallback)(window, nullptr);
  GLFW(glfwSetKeyCallback)(window, nullptr);

  int width = 0;
  int height = 0;
  GLFW(glfwGetWindowSize)(window, &width, &height);
  GLFW(glfwGetCursorPos)(window, &input.pointer.x, &input.pointer.y);
  input.pointer = {input.pointer.x / std::max(width, 1), 1 - input.pointer.y / std::max(height, 1)};
  input.left_button = GLFW(glfwGetMouseButton)(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
  input.right_button = GLFW(glfwGetMouseButton)(window, GLFW_MOUSE_BUTTON_RIGHT) == GLFW_PRESS;
  input.closed = GLFW(glfwWindowShouldClose)(window) == GLFW_TRUE;
  return input;
}

void Window::set_title(const std::string& title) { GLFW(glfwSetWindowTitle)(window_.get(), title.c_str()); }

double Window::aspect() const {
  const auto [width, height] = pixels_of(window_.get());
  return static_cast<double>(width) / height;
}

// A blit needs no program and binds nothing, so it leaves the compute passes' state alone.
void Window::draw(const Image& image, const Area& area) {
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &name);
  const glsl::Texture texture(name);
  glTextureStorage2D(name, 1, GL_RGB8, image.width, image.height);
  const auto alignment = static_cast<GLint>(glsl::gl_integer(GL_UNPACK_ALIGNMENT));
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTextureSubImage2D(name, 0, 0, 0, image.width, image.height, GL_RGB, GL_UNSIGNED_BYTE, image.bytes.data());
  glPixelStorei(GL_UNPACK_ALIGNMENT, alignment);

  glCreateFramebuffers(1, &name);
  const glsl::Object<glDeleteFramebuffers> source(name);
  glNamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, texture.name(), 0);
  const std::array<int, 2> size = pixels_of(window_.get());
  const auto pixel = [&](double share, int axis) { return static_cast<GLint>(std::lround(share * size[axis])); };
  glBlitNamedFramebuffer(name, 0, 0, 0, image.width, image.height, pixel(area.corner.x, 0), pixel(area.corner.y, 1),
                         pixel(area.corner.x + area.width, 0), pixel(area.corner.y + area.height, 1),
                         GL_COLOR_BUFFER_BIT, GL_LINEAR);
  glsl::check_errors("drawing");
}

void Window::present() {
  GLFW(glfwSwapBuffers)(window_.get());
  glClearColor(0.12F, 0.12F, 0.12F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

}  // namespace plumebench::harness
