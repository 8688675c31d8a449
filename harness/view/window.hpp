// A GLFW window with an OpenGL 4.5 context, which shows pictures and reports input. Open one at a time.
#pragma once

#include <memory>

#include "harness/pictures/image.hpp"

struct GLFWwindow;

namespace plumebench::harness {

/// In shares of the window's width and height, from its bottom left corner.
struct Place {
  double x = 0;
  double y = 0;
};

struct Area {
  Place corner;
  double width = 1;
  double height = 1;
};

struct Input {
  /// Typed since the last poll. Tab is '\t'.
  std::string keys;
  Place pointer;
  bool left_button = false;
  bool right_button = false;
  bool closed = false;
};

class Window {
 public:
  /// Makes its context current. Throws DeviceError.
  Window(int width, int height);

  Input poll();
  void set_title(const std::string& title);
  /// Width over height.
  [[nodiscard]] double aspect() const;

  /// Stretches the image over the area, for the next `present`.
  void draw(const Image& image, const Area& area);
  void present();

 private:
  /// Ends GLFW, which closes the window.
  struct Close {
    void operator()(GLFWwindow* window) const;
  };

  std::unique_ptr<GLFWwindow, Close> window_;
};

}  // namespace plumebench::harness
