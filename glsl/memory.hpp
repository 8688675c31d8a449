// The buffers and textures that hold a case's fields.
#pragma once

#include <map>
#include <memory>

#include "glsl/context.hpp"
#include "glsl/options.hpp"

namespace plumebench::glsl {

/// One field: a buffer with padded rows, or a channel of a texture.
struct Resource {
  Field field;
  Buffer buffer;
  /// A sum stays mapped, so that reading it back costs no transfer.
  const std::byte* mapped = nullptr;

  std::shared_ptr<Texture> texture;
  bool flat = false;  // a 2D texture
  int channels = 1;
  int channel = 0;
};

class Memory {
 public:
  Memory(Context& context, Storage storage) : context_(context), storage_(storage) {}

  void allocate(std::span<const Field> fields);
  void upload(const Field& field, std::span<const double> values);
  std::vector<double> download(const Field& field);

  /// Marks the place in the queue up to which downloads of sums wait. Whoever writes a mapped sum must drop the mark.
  void fence_sums();
  void drop_fence() { sums_fence_.reset(); }

  const Resource& operator[](const Field& field) const { return resources_.at(field.id); }

  /// A texture to copy a buffer field into for the texture unit to filter. Fields of one name share it.
  const Resource& filterable_twin(const Field& field);

  /// A buffer for the groups' parts of a sum. All passes share it, and it may move when a larger one is asked for.
  const Buffer& partial_sums(std::size_t bytes);

 private:
  [[nodiscard]] bool in_texture(const Field& field) const;
  [[nodiscard]] Resource make_buffer_field(const Field& field) const;

  Context& context_;
  Storage storage_;
  /// Whether the case's textures are 2D. A shader's textures are all of one kind, even if a coarse level is one plane.
  bool flat_ = true;
  std::map<int, Resource> resources_;
  std::map<std::string_view, Resource> twins_;
  Fence sums_fence_;
  Buffer partial_sums_;
  std::size_t partial_sum_bytes_ = 0;
};

}  // namespace plumebench::glsl
