// Builds one dispatch: a shader's declarations, its bindings and its parameters, all from the same calls.
#pragma once

#include <span>
#include <string>

#include "glsl/memory.hpp"

namespace plumebench::glsl {

/// What preparing a pass needs.
struct Device {
  Context& context;
  Memory& memory;
  Options options;

  [[nodiscard]] bool tuned() const { return options.kernels == Kernels::tuned; }
};

using Float4 = std::array<float, 4>;

inline Float4 float4(double x, double y = 0, double z = 0, double w = 0) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
}

/// Each field is given to the shader as a macro with its slot; an absent one leaves the macro undefined. This is the
/// only place that dispatches, and it always issues the barrier, so no pass can be written without one.
class Kernel {
 public:
  Kernel(const Device& device, std::string file);

  Kernel& define(const std::string& name, int value);
  Kernel& uniform(const std::string& name, int value);
  Kernel& uniform(const std::string& name, double value);
  Kernel& uniform(const std::string& name, const Int3& value);
  Kernel& uniform(const std::string& name, std::span<const Float4> values);

  Kernel& grid(const Grid& grid);
  /// One row an axis: the factor and offset of the low side, then of the high one.
  Kernel& ghosts(const std::string& name, std::span<const Ghosts> sets);

  Kernel& input(const std::string& name, const Field& field);
  Kernel& input(const std::string& name, const Resource& resource);
  Kernel& output(const std::string& name, const Field& field);
  Kernel& output(const std::string& name, const Resource& resource);
  Kernel& table(const std::string& name, const Field& field);
  /// A table of integers, or a sum that stays on the device.
  Kernel& list(const std::string& name, const Field& field);
  /// Where the totals of the two values that the shader gives to `publish_sums` go. Either may be absent.
  Kernel& sums(const Field& first, const Field& second = {});

  /// Lets `over_cells` give a thread four cells, for a shader that is written over runs. It does so if the kernels are
  /// tuned, unless a periodic row would wrap in the middle of a run.
  Kernel& in_quads(const Grid& grid);

  /// For a shader that includes cells.glsl: a thread for each cell of the box, or for each word of two halves.
  Launch over_cells(const Int3& begin, const Int3& end);
  /// The same over all of the outputs.
  Launch over_outputs();
  /// Of the box that holds all of the outputs.
  [[nodiscard]] Int3 outputs_end() const;
  Launch over_groups(const Int3& groups, const Int3& group_size);

 private:
  void add_uniform(const std::string& declaration, const void* data, std::size_t bytes);
  void describe(const std::string& side, const std::vector<const Resource*>& resources);
  [[nodiscard]] Launch add_up(std::size_t parts) const;

  Device device_;
  std::string file_;
  std::string defines_;
  std::string uniforms_;
  std::vector<std::byte> uniform_bytes_;
  std::vector<const Resource*> inputs_;
  std::vector<const Resource*> outputs_;
  std::vector<const Resource*> tables_;
  std::vector<const Resource*> lists_;
  std::array<Field, 2> sums_;
  int cells_per_thread_ = 1;
  const Buffer* partial_sums_ = nullptr;
};

}  // namespace plumebench::glsl
