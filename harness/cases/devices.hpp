// The back ends of this build, opened once for a whole command.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "harness/cases/case.hpp"
#include "solvers/device_info.hpp"

namespace plumebench::glsl {
class Context;
}

namespace plumebench::harness {

struct Device {
  /// Why it cannot be used; empty if it can.
  std::string missing;
  DeviceInfo info;
  /// What a reader must know about its times.
  std::string caveat;
};

class Devices {
 public:
  /// Tries to open each of these. The reference is always there.
  /// `card` counts as `nvidia-smi` does, or within CUDA_VISIBLE_DEVICES. A process can choose only once.
  explicit Devices(std::span<const Api> wanted, std::optional<int> card = std::nullopt);

  /// Lets a back end of the caller's own, such as one with a planted fault, stand in for `api`.
  using Factory = std::function<std::unique_ptr<Backend>()>;
  void substitute(Api api, Factory factory, bool software = true);

  [[nodiscard]] const std::map<Api, Device>& all() const { return devices_; }
  [[nodiscard]] std::vector<Api> present() const;
  [[nodiscard]] bool is_gpu(Api api) const;
  /// CUDA, else GLSL on a card, else the reference.
  [[nodiscard]] Api fastest() const;

  /// A fresh back end. Throws Unsupported, or DeviceError if the device is missing.
  [[nodiscard]] std::unique_ptr<Backend> make_backend(const Target& target) const;

 private:
  void open(Api api, Device& device);
  [[nodiscard]] DeviceInfo card_for_gl() const;

  std::optional<int> card_;
  std::map<Api, Device> devices_;
  std::map<Api, Factory> substitutes_;
  std::shared_ptr<glsl::Context> context_;
};

}  // namespace plumebench::harness
