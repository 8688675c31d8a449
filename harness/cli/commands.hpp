// The commands. Each gives its exit status, or throws InputError or DeviceError.
#pragma once

#include <optional>

#include "harness/cases/devices.hpp"
#include "harness/cases/sweep.hpp"

namespace plumebench::harness {

enum class Exit { ok = 0, check_failed = 1, bad_input = 2, no_device = 3 };

/// The command line, parsed.
struct Request {
  std::vector<std::string> arguments;
  std::vector<std::string> scenarios;
  Axes axes;
  std::vector<Problem> problems;
  std::string rhs;
  std::optional<int> steps;
  std::string output;
  std::string dump;
  bool stages = false;
  bool require_gpu = false;
};

Exit run_command(Request request);
Exit solve_command(Request request);
Exit simulate_command(Request request);
Exit devices_command(const Request& request);

/// Opens the back ends that were named, or else all. Throws DeviceError if `--require-gpu` is not met.
Devices open_devices(const Request& request);

/// Parses the arguments, runs the command, and reports any error.
Exit run_program(int argc, char** argv);

}  // namespace plumebench::harness
