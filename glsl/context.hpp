// A headless OpenGL 4.5 context, what its driver can do, and its compiled shaders.
#pragma once

#include <map>
#include <set>
#include <string>

#include "glsl/shader.hpp"
#include "solvers/device_info.hpp"

namespace plumebench::glsl {

class Context {
 public:
  /// Makes a context on an EGL device current. Throws DeviceError.
  explicit Context(void* egl_device);
  /// Stands for the context that is current, which stays its maker's.
  Context() { query_driver(); }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] bool has(const std::string& extension) const { return extensions_.contains(extension); }
  /// Whether compute shaders can shuffle within subgroups of 32.
  [[nodiscard]] bool has_warps() const { return has_warps_; }
  [[nodiscard]] int processors() const { return processors_; }
  [[nodiscard]] std::size_t available_memory() const;

  /// For `preamble` followed by a file of glsl/shaders. Each is compiled once.
  Shader& shader(const std::string& preamble, const std::string& file);
  void finish_compiling();

 private:
  void query_driver();

  void* display_ = nullptr;
  void* context_ = nullptr;
  DeviceInfo info_;
  std::set<std::string> extensions_;
  bool has_warps_ = false;
  int processors_ = 0;
  std::map<std::string, Shader> shaders_;
};

/// Throws DeviceError if OpenGL has recorded an error.
void check_errors(const char* doing);

}  // namespace plumebench::glsl
