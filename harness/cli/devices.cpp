// `devices`: what was found, and why anything else was not.
#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/commands.hpp"
#include "harness/record/table.hpp"
#include "solvers/memory.hpp"

namespace plumebench::harness {
namespace {

void print_quirks(const Devices& devices, Api api) {
  constexpr double kWeight = 0.3001;
  const auto halves = [&](const Target& target) {
    return rounds_halves_to_nearest(devices, target) ? "round to nearest" : "are truncated";
  };
  fmt::print("\n{}:\n", spelling(api));
  if (const std::size_t bytes = devices.all().at(api).info.memory_bytes; bytes > 0) {
    fmt::print("  memory: {}\n", describe_bytes(bytes));
  }
  const Target plain{api, Kernels::plain};
  fmt::print("  halves {}\n", halves(plain));
  if (api == Api::glsl) {
    fmt::print("  halves left to imageStore (--rounding native) {}\n",
               halves({api, Kernels::plain, glsl::Storage::image, glsl::Rounding::native}));
  }
  fmt::print("  the linear filter (--sampling hardware) takes a weight of {} as {:.7f}\n", kWeight,
             filtered_weight(devices, plain, kWeight));
}

}  // namespace

Devices open_devices(const Request& request) {
  Devices devices(request.axes.backends.empty() ? std::vector{Api::cuda, Api::glsl} : request.axes.backends);
  if (!request.require_gpu) return devices;
  std::string reasons;
  bool software = false;
  for (const auto& [api, device] : devices.all()) {
    software = software || device.info.software;
    if (api != Api::cpu && !devices.is_gpu(api)) {
      reasons += fmt::format(" {}: {}{}", spelling(api), device.missing, device.caveat);
    }
  }
  if (software || devices.fastest() == Api::cpu) {
    throw DeviceError("--require-gpu:" + (reasons.empty() ? " no GPU back end was asked for" : reasons));
  }
  return devices;
}

Exit devices_command(const Request& request) {
  const Devices devices = open_devices(request);
  Json record = new_record(request.arguments, devices);
  for (const Api api : devices.present()) add_ceilings(record, api, measure_ceilings(devices, api));
  fmt::print("{}", format_devices(record));
  for (const Api api : devices.present()) {
    if (api != Api::cpu) print_quirks(devices, api);
  }
  const auto missing = [&](Api api) { return !devices.all().at(api).missing.empty(); };
  return std::ranges::any_of(request.axes.backends, missing) ? Exit::no_device : Exit::ok;
}

}  // namespace plumebench::harness
