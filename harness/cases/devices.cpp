#include "harness/cases/devices.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "cuda/backend.hpp"
#include "glsl/backend.hpp"
#include "harness/cases/nvml.hpp"
#include "reference/backend.hpp"

namespace plumebench::harness {
namespace {

// CMake sets each to 1 or 0. A discarded `if constexpr` branch needs no definition to link.
constexpr bool kHasCuda = PLUMEBENCH_WITH_CUDA != 0;
constexpr bool kHasGlsl = PLUMEBENCH_WITH_GLSL != 0;

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

/// Asks the kernel's driver and not CUDA, which this build may lack.
std::string hint_for_nvidia_card() {
  if (!std::filesystem::exists("/dev/nvidiactl")) return {};
  return " This machine has an NVIDIA card that EGL does not list, so the driver's EGL vendor file (10_nvidia.json) is"
         " probably missing: install it, or name it in __EGL_VENDOR_LIBRARY_FILENAMES.";
}

/// The back end takes CUDA's first device, so the others are hidden before CUDA starts.
void show_cuda_only(int card) {
  static const std::optional<std::string> allowed = []() -> std::optional<std::string> {
    if (const char* list = std::getenv("CUDA_VISIBLE_DEVICES")) return list;
    setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 1);
    return std::nullopt;
  }();
  std::string name = std::to_string(card);
  if (allowed) {
    const std::vector<std::string> names = listed_values(*allowed);
    name = card < std::ssize(names) ? names[card] : "";
  }
  setenv("CUDA_VISIBLE_DEVICES", name.c_str(), 1);
}

}  // namespace

Devices::Devices(std::span<const Api> wanted, std::optional<int> card) : card_(card) {
  if (card) show_cuda_only(*card);
  // CUDA comes before GLSL, which then takes the same card.
  for (const Api api : {Api::cpu, Api::cuda, Api::glsl}) {
    if (api != Api::cpu && !std::ranges::contains(wanted, api)) continue;
    Device& device = devices_[api];
    try {
      open(api, device);
    } catch (const DeviceError& error) {
      device.missing = fmt::format("{}.{}", error.what(), api == Api::glsl && kHasGlsl ? hint_for_nvidia_card() : "");
    }
  }
}

void Devices::open(Api api, Device& device) {
  if (api == Api::cpu) {
    device.info = {.name = cpu_name(), .api_version = fmt::format("OpenMP, {} threads", omp_get_max_threads())};
  } else if (api == Api::cuda) {
    if constexpr (kHasCuda) {
      device.info = cuda::device_info();
    } else {
      throw DeviceError("this build has no CUDA back end, which needs nvcc 12.4 or later");
    }
  } else if constexpr (kHasGlsl) {
    const DeviceInfo same_card = card_for_gl();
    const std::optional<Uuid>& card = same_card.uuid;
    context_ = glsl::open_context(card);
    device.info = glsl::device_info(*context_);
    if (card && device.info.uuid == card) device.info.cache_bytes = same_card.cache_bytes;  // OpenGL does not say
    // Any card will do as the first, unless it is known to be another.
    if (card_ && (card ? device.info.uuid != card : *card_ > 0)) {
      throw DeviceError(fmt::format("EGL does not list card {}", *card_));
    }
    if (device.info.software) {
      device.caveat =
          "GL is software here: its times are the CPU's, and say nothing about a GPU." + hint_for_nvidia_card();
    }
  } else {
    throw DeviceError("this build has no GLSL back end, which needs the EGL and OpenGL headers");
  }
}

DeviceInfo Devices::card_for_gl() const {
  if constexpr (kHasCuda) {
    try {
      return devices_.contains(Api::cuda) && devices_.at(Api::cuda).info.uuid ? devices_.at(Api::cuda).info
                                                                              : cuda::device_info();
    } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): NVML may know the card all the same
    }
  }
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string_view list = visible != nullptr ? visible : "";
  int first = -1;
  std::from_chars(list.data(), list.data() + list.size(), first);
  return {.uuid = first >= 0 ? nvml::uuid_of(first) : std::nullopt};
}

void Devices::substitute(Api api, Factory factory, bool software) {
  devices_[api] = {.info = {.name = "a substitute", .software = software}};
  substitutes_[api] = std::move(factory);
}

std::vector<Api> Devices::present() const {
  std::vector<Api> apis;
  for (const auto& [api, device] : devices_) {
    if (device.missing.empty()) apis.push_back(api);
  }
  return apis;
}

bool Devices::is_gpu(Api api) const {
  const auto found = devices_.find(api);
  return api != Api::cpu && found != devices_.end() && found->second.missing.empty() && !found->second.info.software;
}

Api Devices::fastest() const { return is_gpu(Api::cuda) ? Api::cuda : is_gpu(Api::glsl) ? Api::glsl : Api::cpu; }

std::unique_ptr<Backend> Devices::make_backend(const Target& target) const {
  if (const std::string& missing = devices_.at(target.api).missing; !missing.empty()) throw DeviceError(missing);
  if (substitutes_.contains(target.api)) return substitutes_.at(target.api)();
  if constexpr (kHasGlsl) {
    if (target.api == Api::glsl) return glsl::make_backend(context_, {target.kernels, target.storage, target.rounding});
  }
  if (target.storage != glsl::Storage::buffer) throw Unsupported("only GLSL keeps fields in textures");
  if (target.rounding != glsl::Rounding::nearest) throw Unsupported("only GLSL can leave rounding to the driver");
  if constexpr (kHasCuda) {
    if (target.api == Api::cuda) return cuda::make_backend(target.kernels);
  }
  return reference::make_backend();
}

}  // namespace plumebench::harness
