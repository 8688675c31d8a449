// A user's kernel, compiled: what it declares, and how to run it. GLSL and CUDA differ only behind this.
#pragma once

#include <memory>
#include <optional>

#include "harness/cases/devices.hpp"
#include "harness/user_kernel/source.hpp"

namespace plumebench::harness::user {

/// Something that is given to a launch as a whole.
struct Store {
  enum class Kind { value, uniform_block, buffer, image, sampler };

  Kind kind = Kind::value;
  /// A uniform's location, or a block's index.
  int handle = 0;
  /// The least that a value or block takes.
  std::size_t bytes = 0;

  // Of a texture.
  int dimensions = 0;
  unsigned target = 0;
  /// Such as "rgba16f". Until the variables are bound, a sampler has none, and an image has every one that the source
  /// may declare it with.
  std::vector<std::string> formats;

  [[nodiscard]] bool is_texture() const { return kind == Kind::image || kind == Kind::sampler; }
};

enum class Scalar { f16, f32, f64, i8, i32, u32, i64, other };

constexpr std::size_t size_of(Scalar scalar) {
  constexpr std::array<std::size_t, 8> kSizes = {2, 4, 8, 1, 4, 4, 8, 0};
  return kSizes.at(static_cast<std::size_t>(scalar));
}

/// Something that `--bind` can name. Textures travel as 32-bit values, whatever their format.
struct Variable {
  /// The first is shown, and the last is the identifier in the source.
  std::vector<std::string> names;
  std::string type;
  std::size_t store = 0;
  Scalar scalar = Scalar::f32;
  int components = 1;
  std::size_t offset = 0;
  /// Bytes from one cell to the next, or 0 for a single value.
  std::size_t stride = 0;
  /// The length of an array that is declared with one.
  std::size_t capacity = 0;
  /// The source seems never to read it. Only for proposing a binding.
  bool write_only = false;

  [[nodiscard]] const std::string& name() const { return names.front(); }
  [[nodiscard]] bool is_field() const { return stride != 0; }
};

struct Interface {
  Api api = Api::glsl;
  std::vector<Store> stores;
  std::vector<Variable> variables;
  Int3 group = {1, 1, 1};
};

/// What a store holds. A buffer's data has `guard` bytes before and after it.
struct Contents {
  Int3 extent = {1, 1, 1};
  std::size_t guard = 0;
  std::vector<std::byte> bytes;
};

/// Everything here throws DeviceError, or TooLarge past a limit of the driver.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  [[nodiscard]] virtual Interface declared() const = 0;
  /// Replaces all stores. `wrap` and `border` say how samplers continue past an edge; with neither they clamp.
  virtual void load(const std::vector<Store>& stores, const std::vector<Contents>& contents, bool wrap,
                    bool border) = 0;
  /// Launches it `count` times in a row, waits, and gives the milliseconds by the device's timer.
  virtual double run(const Int3& groups, int count) = 0;
  /// Overwrites `bytes`, which has the size that was loaded.
  virtual void read(std::size_t store, std::vector<std::byte>& bytes) = 0;
};

/// The compiler's message, over several lines, with the user's own file names and line numbers.
struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// `devices` must have GLSL open, and outlive the kernel.
std::unique_ptr<Kernel> compile_glsl(const Source& source, const Devices& devices);

/// Compiling needs NVRTC, and only running needs a card. An empty `entry` means the file's only kernel.
std::unique_ptr<Kernel> compile_cuda(const Source& source, const std::string& entry, const Int3& block);

}  // namespace plumebench::harness::user
