// The options that commands share: scenarios, axes and devices.
#pragma once

#include "harness/cases/devices.hpp"
#include "harness/cases/sweep.hpp"
#include "harness/cli/command.hpp"

namespace plumebench::harness {

struct Request {
  std::vector<std::string> scenarios;
  Axes axes;
  std::string dump;
  std::optional<int> device;
  bool require_gpu = false;
};

Option add_scenarios(Command command, Request& request);
/// `--backend`, whose default the help calls `otherwise`, and the options that say which device it may use.
void add_device_options(Command command, Request& request, std::string_view otherwise);
/// The axes of a pressure solve, but for `--backend`.
void add_solve_axes(Command command, Axes& axes);
/// The axes of a fluid step, but for `--backend`.
void add_step_axes(Command command, Axes& axes);
void add_dump(Command command, Request& request);

/// The words, then the default: the help of an axis.
std::string axis_help(const Words& words, std::string_view otherwise);

template <class Enum>
void add_named_axis(Command command, const std::string& name, std::vector<Enum>& values, std::string_view otherwise) {
  const auto store = [&values](const std::string& word) { values.push_back(parse_named<Enum>(word)); };
  command.list(name, store, axis_help(spellings(Enum{}), otherwise)).group("Axes");
}

/// Opens the back ends that were named, or else all. Throws DeviceError if `--device` or `--require-gpu` is not met.
Devices open_devices(const Request& request);

}  // namespace plumebench::harness
