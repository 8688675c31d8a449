#include "harness/cases/nvml.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <charconv>

namespace plumebench::harness::nvml {
namespace {

// From nvml.h.
using Handle = void*;
constexpr int kProcessorClock = 1;
constexpr unsigned long long kIdleReason = 1;
constexpr unsigned kTextSize = 96;

/// Whether the function exists and succeeds. The arguments' types must be those of its declaration.
template <class... Arguments>
bool call_in(void* library, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(library == nullptr ? nullptr : dlsym(library, name));
  return function != nullptr && function(arguments...) == 0;
}

void* started_library() {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  static const bool started = call_in(library, "nvmlInit_v2");
  return started ? library : nullptr;
}

template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  return call_in(started_library(), name, arguments...);
}

}  // namespace

std::string driver_version() {
  std::array<char, kTextSize> text = {};
  return call("nvmlSystemGetDriverVersion", text.data(), kTextSize) ? text.data() : "";
}

std::optional<Uuid> uuid_of(int index) {
  Handle card = nullptr;
  std::array<char, kTextSize> text = {};
  if (!call("nvmlDeviceGetHandleByIndex_v2", static_cast<unsigned>(index), &card) ||
      !call("nvmlDeviceGetUUID", card, text.data(), kTextSize)) {
    return std::nullopt;
  }
  Uuid uuid = {};
  const char* digits = text.data() + std::string_view("GPU").size();
  for (std::uint8_t& byte : uuid) {
    if (*digits == '-') ++digits;
    digits = std::from_chars(digits, digits + 2, byte, 16).ptr;
  }
  return uuid;
}

std::function<std::optional<ClockReading>()> clock_of(const Uuid& card) {
  const auto hex = [&](int first, int end) {
    return fmt::format("{:02x}", fmt::join(&card[first], card.data() + end, ""));
  };
  const std::string name = fmt::format("GPU-{}-{}-{}-{}-{}", hex(0, 4), hex(4, 6), hex(6, 8), hex(8, 10), hex(10, 16));
  Handle handle = nullptr;
  if (!call("nvmlDeviceGetHandleByUUID", name.c_str(), &handle)) return nullptr;
  return [handle]() -> std::optional<ClockReading> {
    unsigned mhz = 0;
    unsigned long long reasons = 0;
    if (!call("nvmlDeviceGetClockInfo", handle, kProcessorClock, &mhz)) return std::nullopt;
    // The second is the first's older name.
    if (!call("nvmlDeviceGetCurrentClocksEventReasons", handle, &reasons)) {
      call("nvmlDeviceGetCurrentClocksThrottleReasons", handle, &reasons);
    }
    return ClockReading{static_cast<double>(mhz), (reasons & kIdleReason) != 0};
  };
}

}  // namespace plumebench::harness::nvml
