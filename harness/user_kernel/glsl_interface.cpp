#include "harness/user_kernel/glsl_interface.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/scenario/input.hpp"

namespace plumebench::harness::user {
namespace {

struct Type {
  std::string name = "of a type that cannot be set";
  Scalar scalar = Scalar::other;
  int components = 1;
  Store store;
};

std::map<GLenum, Type> known_types() {
  std::map<GLenum, Type> types;
  const auto values = [&](const char* name, const char* prefix, Scalar scalar, const std::array<GLenum, 4>& codes) {
    for (int n = 1; n <= 4; ++n) types[codes[n - 1]] = {n == 1 ? name : fmt::format("{}vec{}", prefix, n), scalar, n};
  };
  values("float", "", Scalar::f32, {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4});
  values("double", "d", Scalar::f64, {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4});
  values("int", "i", Scalar::i32, {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4});
  values("bool", "b", Scalar::i32, {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4});
  values("uint", "u", Scalar::u32, {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4});

  const auto textures = [&](const std::string& name, GLenum target, const std::array<GLenum, 3>& codes) {
    const Store store{.kind = name.starts_with("image") ? Store::Kind::image : Store::Kind::sampler,
                      .dimensions = target == GL_TEXTURE_3D ? 3 : 2,
                      .target = target};
    types[codes[0]] = {name, Scalar::f32, 4, store};
    types[codes[1]] = {"i" + name, Scalar::i32, 4, store};
    types[codes[2]] = {"u" + name, Scalar::u32, 4, store};
  };
  textures("image2D", GL_TEXTURE_2D, {GL_IMAGE_2D, GL_INT_IMAGE_2D, GL_UNSIGNED_INT_IMAGE_2D});
  textures("image3D", GL_TEXTURE_3D, {GL_IMAGE_3D, GL_INT_IMAGE_3D, GL_UNSIGNED_INT_IMAGE_3D});
  textures("image2DRect", GL_TEXTURE_RECTANGLE,
           {GL_IMAGE_2D_RECT, GL_INT_IMAGE_2D_RECT, GL_UNSIGNED_INT_IMAGE_2D_RECT});
  textures("sampler2D", GL_TEXTURE_2D, {GL_SAMPLER_2D, GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D});
  textures("sampler3D", GL_TEXTURE_3D, {GL_SAMPLER_3D, GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D});
  textures("sampler2DRect", GL_TEXTURE_RECTANGLE,
           {GL_SAMPLER_2D_RECT, GL_INT_SAMPLER_2D_RECT, GL_UNSIGNED_INT_SAMPLER_2D_RECT});
  return types;
}

/// One entry of one of a program's lists.
struct Resource {
  GLuint program;
  GLenum list;
  GLuint index;

  [[nodiscard]] int operator[](GLenum property) const {
    GLint value = 0;
    glGetProgramResourceiv(program, list, index, 1, &property, 1, nullptr, &value);
    return value;
  }

  [[nodiscard]] std::string name() const {
    std::string text((*this)[GL_NAME_LENGTH], '\0');
    glGetProgramResourceName(program, list, index, static_cast<GLsizei>(text.size()), nullptr, text.data());
    text.pop_back();
    return text;
  }

  [[nodiscard]] Type type() const {
    static const std::map<GLenum, Type> types = known_types();
    const auto found = types.find((*this)[GL_TYPE]);
    return found != types.end() ? found->second : Type{};
  }
};

std::vector<Resource> resources(GLuint program, GLenum list) {
  GLint count = 0;
  glGetProgramInterfaceiv(program, list, GL_ACTIVE_RESOURCES, &count);
  std::vector<Resource> all(count);
  for (GLuint index = 0; index < all.size(); ++index) all[index] = {program, list, index};
  return all;
}

Variable variable_for(const Resource& resource, std::size_t store) {
  std::string name = resource.name();
  for (std::size_t at = 0; (at = name.find("[0]")) != std::string::npos;) name.erase(at, 3);
  const Type type = resource.type();
  Variable variable{{name, name.substr(name.rfind('.') + 1)}, type.name, store, type.scalar, type.components};
  if (resource.list == GL_UNIFORM && resource[GL_ARRAY_SIZE] > 1) {
    variable.type += fmt::format("[{}]", resource[GL_ARRAY_SIZE]);
    variable.scalar = Scalar::other;
  }
  return variable;
}

void add_uniform(Interface& interface, const Resource& uniform, const Source& source) {
  Variable& variable = interface.variables.emplace_back(variable_for(uniform, interface.stores.size()));
  Store& store = interface.stores.emplace_back(uniform.type().store);
  store.handle = uniform[GL_LOCATION];
  store.bytes = store.is_texture() ? 0 : variable.components * size_of(variable.scalar);
  if (!store.is_texture()) return;
  if (variable.scalar == Scalar::other)
    throw InputError("'" + variable.name() + "': arrays of textures cannot be bound");
  variable.stride = sizeof(float);
  if (store.kind != Store::Kind::image) return;
  // The one thing that OpenGL does not tell.
  for (const std::string& word : source.words_declaring("uniform", variable.name())) {
    if (image_formats().contains(word)) store.formats.push_back(word);
  }
  if (!store.formats.empty()) variable.type += fmt::format(" {}", fmt::join(store.formats, " or "));
  variable.write_only = source.after({"imageLoad", "(", variable.name()}).empty() &&
                        !source.after({"imageStore", "(", variable.name()}).empty();
}

void add_block(Interface& interface, const Resource& block, GLenum members, const Source& source) {
  const bool buffer = members == GL_BUFFER_VARIABLE;
  const std::string block_name = block.name();
  const Tokens body = source.after({block_name, "{"});
  const auto close = std::ranges::find(body, "}");
  const std::string instance = body.end() - close > 1 && close[1] != ";" ? close[1] : "";

  for (const Resource& member : resources(block.program, members)) {
    if (member[GL_BLOCK_INDEX] != static_cast<int>(block.index)) continue;
    Variable& variable = interface.variables.emplace_back(variable_for(member, interface.stores.size()));
    variable.offset = member[GL_OFFSET];
    std::vector<std::string>& names = variable.names;
    if (block[GL_NUM_ACTIVE_VARIABLES] == 1) names.insert(names.begin() + 1, {block_name, instance});
    // OpenGL names a member after its block, and the source after the instance.
    if (!instance.empty() && names[0].starts_with(block_name + ".")) {
      names.insert(names.begin(), instance + names[0].substr(block_name.size()));
    }
    const std::string full_name = member.name();
    if (!buffer || !full_name.contains('[')) continue;
    const bool of_structs = !full_name.ends_with(']');
    variable.stride = member[of_structs ? GL_TOP_LEVEL_ARRAY_STRIDE : GL_ARRAY_STRIDE];
    const int length = member[of_structs ? GL_TOP_LEVEL_ARRAY_SIZE : GL_ARRAY_SIZE];
    variable.capacity = length > 1 ? length : 0;
    variable.type += "[]";
    variable.write_only = source.words_declaring("buffer", block_name).contains("writeonly");
  }
  interface.stores.push_back({.kind = buffer ? Store::Kind::buffer : Store::Kind::uniform_block,
                              .handle = static_cast<int>(block.index),
                              .bytes = static_cast<std::size_t>(block[GL_BUFFER_DATA_SIZE])});
}

}  // namespace

const std::map<std::string, GLenum>& image_formats() {
  static const std::map<std::string, GLenum> formats = {{"r32f", GL_R32F},
                                                        {"rg32f", GL_RG32F},
                                                        {"rgba32f", GL_RGBA32F},
                                                        {"r11f_g11f_b10f", GL_R11F_G11F_B10F},
                                                        {"r16f", GL_R16F},
                                                        {"rg16f", GL_RG16F},
                                                        {"rgba16f", GL_RGBA16F},
                                                        {"rgb10_a2", GL_RGB10_A2},
                                                        {"r16", GL_R16},
                                                        {"rg16", GL_RG16},
                                                        {"rgba16", GL_RGBA16},
                                                        {"r8", GL_R8},
                                                        {"rg8", GL_RG8},
                                                        {"rgba8", GL_RGBA8},
                                                        {"r32i", GL_R32I},
                                                        {"rg32i", GL_RG32I},
                                                        {"rgba32i", GL_RGBA32I},
                                                        {"r16i", GL_R16I},
                                                        {"rg16i", GL_RG16I},
                                                        {"rgba16i", GL_RGBA16I},
                                                        {"r8i", GL_R8I},
                                                        {"rg8i", GL_RG8I},
                                                        {"rgba8i", GL_RGBA8I},
                                                        {"r32ui", GL_R32UI},
                                                        {"rg32ui", GL_RG32UI},
                                                        {"rgba32ui", GL_RGBA32UI},
                                                        {"r16ui", GL_R16UI},
                                                        {"rg16ui", GL_RG16UI},
                                                        {"rgba16ui", GL_RGBA16UI},
                                                        {"r8ui", GL_R8UI},
                                                        {"rg8ui", GL_RG8UI},
                                                        {"rgba8ui", GL_RGBA8UI},
                                                        {"r8_snorm", GL_R8_SNORM},
                                                        {"rg8_snorm", GL_RG8_SNORM},
                                                        {"rgba8_snorm", GL_RGBA8_SNORM},
                                                        {"r16_snorm", GL_R16_SNORM},
                                                        {"rg16_snorm", GL_RG16_SNORM},
                                                        {"rgba16_snorm", GL_RGBA16_SNORM}};
  return formats;
}

Interface introspect(GLuint program, const Source& source) {
  Interface interface;
  glGetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, interface.group.data());
  for (const Resource& uniform : resources(program, GL_UNIFORM)) {
    if (uniform[GL_BLOCK_INDEX] < 0 && uniform[GL_LOCATION] >= 0) add_uniform(interface, uniform, source);
  }
  for (const Resource& block : resources(program, GL_SHADER_STORAGE_BLOCK)) {
    add_block(interface, block, GL_BUFFER_VARIABLE, source);
  }
  for (const Resource& block : resources(program, GL_UNIFORM_BLOCK)) add_block(interface, block, GL_UNIFORM, source);
  // Drivers list them in any order.
  std::ranges::stable_sort(interface.variables, {}, [&](const Variable& variable) {
    return std::ranges::find(source.tokens(), variable.names.back());
  });
  return interface;
}

}  // namespace plumebench::harness::user
