#include "glsl/kernel.hpp"

#include <algorithm>
#include <cstring>

namespace plumebench::glsl {
namespace {

// Buffer bindings and texture units; an output's image unit is its slot.
constexpr int kFirstOutput = 8;
constexpr int kFirstTable = 16;
constexpr int kFirstList = 18;
constexpr int kPartialSums = 24;

/// Everything that a dispatch binds. Zero unbinds.
struct Bindings {
  std::array<GLuint, kPartialSums> buffers = {};
  std::array<GLuint, kFirstTable> textures = {};

  void add(int first, const std::vector<const Resource*>& resources) {
    for (const Resource* resource : resources) {
      (resource->texture ? textures[first] : buffers[first]) =
          resource->texture ? resource->texture->name() : resource->buffer.name();
      ++first;
    }
  }

  void bind(const Buffer* partial_sums) const {
    glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, kPartialSums, buffers.data());
    if (partial_sums != nullptr) glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kPartialSums, partial_sums->name());
    if (textures[0] == 0 && textures[kFirstOutput] == 0) return;
    glBindTextures(0, kFirstTable, textures.data());
    glBindImageTextures(0, kFirstTable - kFirstOutput, &textures[kFirstOutput]);
  }
};

bool in_textures(const std::vector<const Resource*>& resources) { return !resources.empty() && resources[0]->texture; }

}  // namespace

Kernel::Kernel(const Device& device, std::string file) : device_(device), file_(std::move(file)) {
  define("FIRST_OUTPUT", kFirstOutput).define("FIRST_TABLE", kFirstTable).define("FIRST_LIST", kFirstList);
  define("PARTIAL_SUMS", kPartialSums);
  define("WARPS", device.context.has_warps() ? 1 : 0);
  define("NATIVE_ROUNDING", device.options.rounding == Rounding::native ? 1 : 0);
  uniform("zero", 0).uniform("minus_one", -1.0);
}

Kernel& Kernel::define(const std::string& name, int value) {
  defines_ += "#define " + name + " " + std::to_string(value) + "\n";
  return *this;
}

void Kernel::add_uniform(const std::string& declaration, const void* data, std::size_t bytes) {
  constexpr std::size_t kAlignment = 16;
  const std::size_t offset = uniform_bytes_.size();
  uniforms_ += "layout(offset = " + std::to_string(offset) + ") " + declaration + "; ";
  uniform_bytes_.resize(offset + (bytes + kAlignment - 1) / kAlignment * kAlignment);
  std::memcpy(&uniform_bytes_[offset], data, bytes);
}

Kernel& Kernel::uniform(const std::string& name, int value) {
  add_uniform("int " + name, &value, sizeof value);
  return *this;
}

Kernel& Kernel::uniform(const std::string& name, double value) {
  const auto single = static_cast<float>(value);
  add_uniform("float " + name, &single, sizeof single);
  return *this;
}

Kernel& Kernel::uniform(const std::string& name, const Int3& value) {
  add_uniform("ivec3 " + name, value.data(), sizeof value);
  return *this;
}

Kernel& Kernel::uniform(const std::string& name, std::span<const Float4> values) {
  add_uniform("vec4 " + name + "[" + std::to_string(values.size()) + "]", values.data(), values.size_bytes());
  return *this;
}

Kernel& Kernel::grid(const Grid& grid) {
  int periodic = 0;
  for (int axis = 0; axis < 3; ++axis) periodic |= grid.periodic[axis] ? 1 << axis : 0;
  return define("DIM", grid.dimensions).define("PERIODIC", periodic).uniform("cells", grid.cells);
}

Kernel& Kernel::ghosts(const std::string& name, std::span<const Ghosts> sets) {
  std::vector<Float4> rows;
  for (const Ghosts& set : sets) {
    for (int axis = 0; axis < 3; ++axis) {
      const Ghost& low = set[low_side(axis)];
      const Ghost& high = set[high_side(axis)];
      rows.push_back(float4(low.factor, low.offset, high.factor, high.offset));
    }
  }
  return uniform(name, rows);
}

Kernel& Kernel::input(const std::string& name, const Field& field) {
  return field ? input(name, device_.memory[field]) : *this;
}

Kernel& Kernel::input(const std::string& name, const Resource& resource) {
  inputs_.push_back(&resource);
  return define(name, static_cast<int>(inputs_.size()) - 1);
}

Kernel& Kernel::output(const std::string& name, const Field& field) {
  return field ? output(name, device_.memory[field]) : *this;
}

Kernel& Kernel::output(const std::string& name, const Resource& resource) {
  outputs_.push_back(&resource);
  return define(name, static_cast<int>(outputs_.size()) - 1);
}

Kernel& Kernel::table(const std::string& name, const Field& field) {
  if (!field) return *this;
  tables_.push_back(&device_.memory[field]);
  return define(name, static_cast<int>(tables_.size()) - 1);
}

Kernel& Kernel::list(const std::string& name, const Field& field) {
  if (!field) return *this;
  lists_.push_back(&device_.memory[field]);
  return define(name, static_cast<int>(lists_.size()) - 1);
}

Kernel& Kernel::sums(const Field& first, const Field& second) {
  sums_ = {first, second};
  return *this;
}

// The masks have a bit for each slot.
void Kernel::describe(const std::string& side, const std::vector<const Resource*>& resources) {
  int halves = 0;
  int packed = 0;
  int green = 0;
  int shares = 0;
  std::vector<std::array<int, 4>> shapes;
  for (std::size_t slot = 0; slot < resources.size(); ++slot) {
    const Resource& resource = *resources[slot];
    const int bit = 1 << slot;
    halves |= resource.field.format == Format::fp16 ? bit : 0;
    packed |= resource.channels == 2 ? bit : 0;
    green |= resource.channel == 1 ? bit : 0;
    shares |= resource.channel == 1 && slot > 0 && resources[slot - 1]->texture == resource.texture ? bit : 0;
    const auto [nx, ny, nz] = resource.field.extent;
    shapes.push_back({nx, ny, nz, row_pitch(nx)});
  }
  define(side + "S", static_cast<int>(resources.size())).define(side + "_TEXTURES", in_textures(resources) ? 1 : 0);
  define(side + "_HALVES", halves).define(side + "_PACKED", packed).define(side + "_GREEN", green);
  define(side + "_SHARES", shares);
  if (shapes.empty()) return;
  const std::string declaration = "ivec4 " + side + "_SHAPE[" + std::to_string(shapes.size()) + "]";
  add_uniform(declaration, shapes.data(), std::span(shapes).size_bytes());
}

Kernel& Kernel::in_quads(const Grid& grid) {
  if (device_.tuned() && (!grid.periodic[0] || grid.cells[0] % 4 == 0)) cells_per_thread_ = 4;
  return *this;
}

Int3 Kernel::outputs_end() const {
  Int3 end = {1, 1, 1};
  for (const Resource* output : outputs_) {
    for (int axis = 0; axis < 3; ++axis) end[axis] = std::max(end[axis], output->field.extent[axis]);
  }
  return end;
}

Launch Kernel::over_outputs() { return over_cells({}, outputs_end()); }

Launch Kernel::over_cells(const Int3& begin, const Int3& end) {
  const bool halves_share_words = std::ranges::any_of(
      outputs_, [](const Resource* output) { return !output->texture && output->field.format == Format::fp16; });
  if (halves_share_words) cells_per_thread_ = std::max(cells_per_thread_, 2);
  // Textures are laid out in blocks, and buffers in rows.
  const Int3 texture_group = end[2] - begin[2] > 1 ? Int3{16, 4, 4} : Int3{16, 16, 1};
  const Int3 buffer_group =
      end[0] - begin[0] <= 32 * cells_per_thread_ && cells_per_thread_ == 4 ? Int3{32, 8, 1} : Int3{64, 4, 1};
  const Int3 group = in_textures(inputs_) ? texture_group : buffer_group;
  // One group adds up all the partial sums, so on a large grid each should stand for several planes.
  const int planes = (sums_[0] || sums_[1]) && cell_count(end) >= (1U << 20) && end[2] > 1 ? 8 : 1;

  define("PLANES_PER_THREAD", planes).uniform("box_begin", begin).uniform("box_end", end);
  return over_groups({ceil_div(end[0] - begin[0], group[0] * cells_per_thread_), ceil_div(end[1] - begin[1], group[1]),
                      ceil_div(end[2] - begin[2], group[2] * planes)},
                     group);
}

Launch Kernel::add_up(std::size_t parts) const {
  Kernel kernel(device_, "add_up.comp");
  kernel.partial_sums_ = partial_sums_;
  kernel.output("FIRST_SUM", sums_[0]).output("SECOND_SUM", sums_[1]).uniform("parts", static_cast<int>(parts));
  return kernel.over_groups({1, 1, 1}, {256, 1, 1});
}

Launch Kernel::over_groups(const Int3& groups, const Int3& group_size) {
  const bool reduces = sums_[0] || sums_[1];
  if (reduces) partial_sums_ = &device_.memory.partial_sums(cell_count(groups) * 2 * sizeof(float));
  define("SUMS", reduces ? 1 : 0)
      .define("TABLES", static_cast<int>(tables_.size()))
      .define("LISTS", static_cast<int>(lists_.size()));
  define("CELLS_PER_THREAD", cells_per_thread_);
  define("GROUP_X", group_size[0]).define("GROUP_Y", group_size[1]).define("GROUP_Z", group_size[2]);
  const auto flat = [](const Resource* resource) { return resource->flat; };
  define("FLAT_TEXTURES", std::ranges::any_of(inputs_, flat) || std::ranges::any_of(outputs_, flat) ? 1 : 0);
  describe("INPUT", inputs_);
  describe("OUTPUT", outputs_);

  Shader& shader =
      device_.context.shader("#version 450 core\n" + defines_ + "#define PARAMETERS " + uniforms_ + "\n", file_);
  const auto parameters = std::make_shared<Buffer>(make_buffer(uniform_bytes_.size(), uniform_bytes_.data(), 0));
  Bindings bindings;
  bindings.add(0, inputs_);
  bindings.add(kFirstOutput, outputs_);
  bindings.add(kFirstTable, tables_);
  bindings.add(kFirstList, lists_);
  const GLbitfield barriers =
      in_textures(outputs_) || in_textures(inputs_)
          ? GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT
          : GL_SHADER_STORAGE_BARRIER_BIT;
  const bool writes_mapped =
      std::ranges::any_of(outputs_, [](const Resource* output) { return output->mapped != nullptr; });
  return [=, &shader, &memory = device_.memory, partial_sums = partial_sums_,
          finish = reduces ? add_up(cell_count(groups)) : Launch()] {
    shader.use();
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, parameters->name());
    bindings.bind(partial_sums);
    glDispatchCompute(groups[0], groups[1], groups[2]);
    glMemoryBarrier(barriers);
    if (writes_mapped) memory.drop_fence();
    if (finish) finish();
  };
}

}  // namespace plumebench::glsl
