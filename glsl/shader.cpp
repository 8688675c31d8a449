#include "glsl/shader.hpp"

#include <array>
#include <map>
#include <set>
#include <sstream>

#include "solvers/backend.hpp"

namespace plumebench::glsl {
namespace {

/// Appends a shader file, with each `#include "file"` line replaced by that file the first time it is named.
void append_source(std::string& source, const std::string& file, std::set<std::string>& included) {
  static const std::map<std::string, const char*> files = {
#include "shaders.inc"
  };
  if (!included.insert(file).second) return;
  const std::string directive = "#include \"";
  std::istringstream lines(files.at(file));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(directive)) {
      append_source(source, line.substr(directive.size(), line.size() - directive.size() - 1), included);
    } else {
      source += line + '\n';
    }
  }
}

}  // namespace

Shader::Shader(const std::string& preamble, std::string file)
    : file_(std::move(file)), program_(glCreateProgram()), stage_(glCreateShader(GL_COMPUTE_SHADER)) {
  std::string source = preamble;
  std::set<std::string> included;
  append_source(source, file_, included);
  const char* text = source.c_str();
  glShaderSource(stage_, 1, &text, nullptr);
  glCompileShader(stage_);
  glAttachShader(program_, stage_);
  glLinkProgram(program_);
}

void Shader::finish_compiling() {
  if (stage_ == 0) return;
  GLint linked = GL_FALSE;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 4096> compiling = {};
    std::array<char, 4096> linking = {};
    glGetShaderInfoLog(stage_, compiling.size(), nullptr, compiling.data());
    glGetProgramInfoLog(program_, linking.size(), nullptr, linking.data());
    refusal_ = "the driver refused " + file_ + ": " + compiling.data() + linking.data();
  }
  glDetachShader(program_, stage_);
  glDeleteShader(std::exchange(stage_, 0));
}

void Shader::use() {
  finish_compiling();
  if (!refusal_.empty()) throw DeviceError(refusal_);
  glUseProgram(program_);
}

}  // namespace plumebench::glsl
