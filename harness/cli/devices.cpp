// `devices`: what was found, and why anything else was not.
#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/commands.hpp"
#include "harness/cli/request.hpp"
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

Exit show_devices(const Request& request) {
  const Devices devices = open_devices(request);
  Json record = new_record({}, devices);
  for (const Api api : devices.present()) add_ceilings(record, api, measure_ceilings(devices, api));
  fmt::print("{}", format_devices(record));
  for (const Api api : devices.present()) {
    if (api != Api::cpu) print_quirks(devices, api);
  }
  const auto missing = [&](Api api) { return !devices.all().at(api).missing.empty(); };
  return std::ranges::any_of(request.axes.backends, missing) ? Exit::no_device : Exit::ok;
}

}  // namespace

void add_devices_command(Command program) {
  Command command = program.add_command("devices", "Show each back end's device, ceilings and quirks");
  auto& request = command.make<Request>();
  add_device_options(command, request, "all");
  command.on_run([&request] { return show_devices(request); });
}

}  // namespace plumebench::harness
