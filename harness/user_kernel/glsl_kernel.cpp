// Compiles a user's compute shader, and binds and dispatches it whatever bindings it declares.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "glsl/context.hpp"
#include "harness/user_kernel/glsl_interface.hpp"

namespace plumebench::harness::user {
namespace {

using Lines = std::vector<Source::Line>;

/// With `#version` first, and without what only a Vulkan compiler or an engine's loader would take.
Lines for_the_driver(const Source& source) {
  Lines lines = {{"(added):1", "#version 450"}};
  // Of two bindings in one layout the last counts, and all of them are set again anyway.
  const bool has_sets =
      !source.after({"set", "="}).empty() && source.words_declaring("layout", "set").contains("binding");
  if (has_sets) lines.push_back({"(added):2", "#define set binding"});
  lines.push_back({"(added):3", "#define push_constant std140"});
  for (const Source::Line& line : source.lines()) {
    std::vector<std::string> tokens = tokens_of(line.text);
    tokens.resize(3);
    const std::string directive = tokens[0] == "#" ? tokens[1] : "";
    if (directive == "version") {
      // What 4.60 adds to 4.50 hardly touches these kernels, and Mesa's software renderer stops at 4.50.
      lines.front() = tokens[2] == "460" ? lines.front() : line;
    } else if (directive == "include") {
      lines.push_back({line.origin, "#error cannot find the file to include: give its folder with -I"});
    } else if (directive != "line" && !(directive == "extension" && tokens[2].contains("include"))) {
      lines.push_back(line);
    }
  }
  return lines;
}

/// Mesa begins a message with "0:12(5)", NVIDIA with "0(12)", and AMD with "ERROR: 0:12".
std::string with_origins(const std::string& log, const Lines& lines) {
  std::string text;
  std::istringstream messages(log);
  for (std::string message; std::getline(messages, message); text += message + '\n') {
    const std::size_t at = std::min(message.find("0:"), message.find("0("));
    if (at > std::string_view("WARNING: ").size()) continue;
    std::size_t number = 0;
    const char* end = std::from_chars(&message[at + 2], message.data() + message.size(), number).ptr;
    const auto length = static_cast<std::size_t>(end - &message[at]) + (*end == ')' ? 1 : 0);
    if (number > 0) message.replace(at, length, lines[std::min(number, lines.size()) - 1].origin);
  }
  return text;
}

GLuint link(const Source& source) {
  const Lines lines = for_the_driver(source);
  std::string text;
  for (const Source::Line& line : lines) text += line.text + '\n';
  const char* start = text.c_str();
  const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &start);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::array<char, 1 << 14> log = {};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  glDeleteProgram(program);
  throw CompileError(with_origins(log.data(), lines));
}

/// How a texture's values are laid out on the host.
std::pair<GLenum, GLenum> transfer_of(const std::string& format) {
  const std::size_t width = format.starts_with("rgba") ? 2 : format.starts_with("rg") ? 1 : 0;
  if (!format.ends_with('i')) return {std::array<GLenum, 3>{GL_RED, GL_RG, GL_RGBA}[width], GL_FLOAT};
  return {std::array<GLenum, 3>{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER}[width],
          format.ends_with("ui") ? GL_UNSIGNED_INT : GL_INT};
}

glsl::Texture make_texture(const Store& store, const Contents& contents, GLint wrap) {
  const auto [x, y, z] = contents.extent;
  const auto [channels, type] = transfer_of(store.formats.front());
  const GLenum format = image_formats().at(store.formats.front());
  const GLint64 most = glsl::gl_integer(store.dimensions == 3 ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE);
  if (std::max({x, y, z}) > most)
    throw TooLarge(fmt::format("the driver's textures have at most {} texels on an axis", most));
  GLuint name = 0;
  glCreateTextures(store.target, 1, &name);
  if (store.dimensions == 3) {
    glTextureStorage3D(name, 1, format, x, y, z);
    glTextureSubImage3D(name, 0, 0, 0, 0, x, y, z, channels, type, contents.bytes.data());
  } else {
    glTextureStorage2D(name, 1, format, x, y);
    glTextureSubImage2D(name, 0, 0, 0, x, y, channels, type, contents.bytes.data());
  }
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
    glTextureParameteri(name, filter, type == GL_FLOAT ? GL_LINEAR : GL_NEAREST);
  }
  const bool cannot_repeat = store.target == GL_TEXTURE_RECTANGLE && wrap == GL_REPEAT;
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTextureParameteri(name, axis, cannot_repeat ? GL_CLAMP_TO_EDGE : wrap);
  }
  return glsl::Texture(name);
}

void set_uniform(GLuint program, int location, const Variable& variable, const void* data) {
  const auto set = [&]<class Value>(std::initializer_list<void (*)(GLuint, GLint, GLsizei, const Value*)> by_size) {
    by_size.begin()[variable.components - 1](program, location, 1, static_cast<const Value*>(data));
  };
  if (variable.scalar == Scalar::f32)
    set({glProgramUniform1fv, glProgramUniform2fv, glProgramUniform3fv, glProgramUniform4fv});
  if (variable.scalar == Scalar::f64)
    set({glProgramUniform1dv, glProgramUniform2dv, glProgramUniform3dv, glProgramUniform4dv});
  if (variable.scalar == Scalar::i32)
    set({glProgramUniform1iv, glProgramUniform2iv, glProgramUniform3iv, glProgramUniform4iv});
  if (variable.scalar == Scalar::u32)
    set({glProgramUniform1uiv, glProgramUniform2uiv, glProgramUniform3uiv, glProgramUniform4uiv});
}

class GlslKernel final : public Kernel {
 public:
  GlslKernel(const Source& source, const Devices& devices)
      : timer_(devices.make_backend({Api::glsl, Kernels::plain})),
        program_(link(source)),
        interface_(introspect(program_, source)),
        asks_lengths_(!source.after({".", "length", "(", ")"}).empty()) {
    glsl::check_errors("asking what the shader takes");
  }
  ~GlslKernel() override { glDeleteProgram(program_); }

  [[nodiscard]] Interface declared() const override { return interface_; }

  void load(const std::vector<Store>& stores, const std::vector<Contents>& contents, bool wrap, bool border) override {
    loaded_.clear();
    std::map<Store::Kind, GLuint> units;
    for (std::size_t index = 0; index < stores.size(); ++index) {
      const Store& store = stores[index];
      const std::vector<std::byte>& bytes = contents[index].bytes;
      Loaded& loaded = loaded_.emplace_back(Loaded{store, units[store.kind]++, contents[index].guard});
      if (store.kind == Store::Kind::value) {
        set_uniform(program_, store.handle, *std::ranges::find(interface_.variables, index, &Variable::store),
                    bytes.data());
      } else if (store.is_texture()) {
        loaded.texture = make_texture(store, contents[index],
                                      wrap     ? GL_REPEAT
                                      : border ? GL_CLAMP_TO_BORDER
                                               : GL_CLAMP_TO_EDGE);
        glProgramUniform1i(program_, store.handle, static_cast<GLint>(loaded.unit));
      } else {
        loaded.buffer = glsl::make_buffer(bytes.size(), bytes.data(), 0);
        // Drivers drop writes outside the bound range, so the guard must be inside it, unless `length()` would count
        // it.
        loaded.range = bytes.size() - (asks_lengths_ ? 2 : 1) * loaded.guard;
        const auto assign = store.kind == Store::Kind::buffer ? glShaderStorageBlockBinding : glUniformBlockBinding;
        assign(program_, store.handle, loaded.unit);
      }
    }
    glsl::check_errors("loading the shader's inputs");
  }

  double run(const Int3& groups, int count) override {
    for (GLuint axis = 0; axis < 3; ++axis) {
      GLint most = 0;
      glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &most);
      if (groups[axis] > most)
        throw TooLarge(fmt::format("it takes {} groups in a row, and the driver allows {}", groups[axis], most));
    }
    glUseProgram(program_);
    for (const Loaded& loaded : loaded_) bind(loaded);
    const double ms = timer_->time_ms([&] {
      for (int i = 0; i < count; ++i) {
        glDispatchCompute(groups[0], groups[1], groups[2]);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                        GL_TEXTURE_FETCH_BARRIER_BIT);
      }
    });
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    return ms;
  }

  void read(std::size_t store, std::vector<std::byte>& bytes) override {
    const Loaded& loaded = loaded_[store];
    if (loaded.store.is_texture()) {
      const auto [channels, type] = transfer_of(loaded.store.formats.front());
      glGetTextureImage(loaded.texture.name(), 0, channels, type, static_cast<GLsizei>(bytes.size()), bytes.data());
    } else {
      glGetNamedBufferSubData(loaded.buffer.name(), 0, std::ssize(bytes), bytes.data());
    }
    glsl::check_errors("reading the shader's results");
  }

 private:
  struct Loaded {
    Store store;
    GLuint unit = 0;
    std::size_t guard = 0;
    std::size_t range = 0;
    glsl::Buffer buffer;
    glsl::Texture texture;
  };

  static void bind(const Loaded& loaded) {
    const Store::Kind kind = loaded.store.kind;
    if (kind == Store::Kind::sampler) glBindTextureUnit(loaded.unit, loaded.texture.name());
    if (kind == Store::Kind::image) {
      glBindImageTexture(loaded.unit, loaded.texture.name(), 0, GL_TRUE, 0, GL_READ_WRITE,
                         image_formats().at(loaded.store.formats.front()));
    }
    if (loaded.buffer.name() == 0) return;
    glBindBufferRange(kind == Store::Kind::buffer ? GL_SHADER_STORAGE_BUFFER : GL_UNIFORM_BUFFER, loaded.unit,
                      loaded.buffer.name(), static_cast<GLintptr>(loaded.guard), static_cast<GLsizeiptr>(loaded.range));
  }

  std::unique_ptr<Backend> timer_;
  GLuint program_;
  Interface interface_;
  bool asks_lengths_;
  std::vector<Loaded> loaded_;
};

}  // namespace

std::unique_ptr<Kernel> compile_glsl(const Source& source, const Devices& devices) {
  return std::make_unique<GlslKernel>(source, devices);
}

}  // namespace plumebench::harness::user
