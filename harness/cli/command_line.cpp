#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "harness/cli/commands.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/scenario/input.hpp"

namespace plumebench::harness {
namespace {

/// A comma-separated list, which may be given more than once.
template <class Value>
void add_axis(CLI::App& command, const std::string& flag, std::vector<Value>& values, Value (*parse)(std::string_view),
              const std::string& help) {
  const auto store = [&values, flag, parse](const std::vector<std::string>& lists) {
    try {
      for (const std::string& list : lists) {
        for (const std::string& word : listed_values(list)) values.push_back(parse(word));
      }
    } catch (const InputError& error) {
      throw InputError(flag + ": " + error.what());
    }
  };
  command.add_option_function<std::vector<std::string>>(flag, store, help)
      ->allow_extra_args(false)
      ->type_name("LIST")
      ->group("Axes");
}

template <class Enum>
void add_named_axis(CLI::App& command, const std::string& flag, std::vector<Enum>& values, std::string_view otherwise) {
  add_axis(command, flag, values, parse_named<Enum>,
           fmt::format("{} (default: {})", fmt::join(spellings(Enum{}), ", "), otherwise));
}

void add_solver_axes(CLI::App& command, Request& request, bool steps) {
  Axes& axes = request.axes;
  add_named_axis(command, "--backend", axes.backends, command.get_name() == "simulate" ? "a GPU" : "all present");
  add_axis(command, "--solver", axes.solvers, parse_solver,
           "jacobi, gauss-seidel, sor or multigrid, with a count or a tolerance: jacobi:20,multigrid:1e-4");
  add_named_axis(command, "--precision", axes.precisions, steps ? "the scenario's" : "fp32");
  add_axis(command, "--grid", axes.grids, parse_grid,
           steps ? "Cells on the longest axis, or on each: 128,97x61" : "Cells on each axis: 1024x1024,256x256x256");
  add_named_axis(command, "--kernels", axes.kernels, "tuned; plain for textures");
  add_named_axis(command, "--storage", axes.storages, "buffer; image for native rounding");
  add_named_axis(command, "--rounding", axes.roundings, "nearest");
  command.add_option("--dump", request.dump, "Write the fields into this folder")->type_name("DIR");
}

void add_step_axes(CLI::App& command, Request& request) {
  Axes& axes = request.axes;
  add_solver_axes(command, request, true);
  add_named_axis(command, "--layout", axes.layouts, "the scenario's");
  add_named_axis(command, "--advection", axes.advections, "the scenario's");
  add_named_axis(command, "--sampling", axes.samplings, "the scenario's");
  command.add_option("--set", axes.settings, "Override a key of the scenario: fluid.viscosity=0.01,0.1")
      ->allow_extra_args(false)
      ->type_name("KEY=LIST")
      ->group("Axes");
}

Exit report(std::string_view message, Exit status) {
  fmt::print(stderr, "plumebench: {}\n", printable(message));
  return status;
}

Exit parse_and_run(int argc, char** argv) {
  constexpr const char* kScenarioHelp = "plume, plume2d, emitters, dye, or a .toml file";
  Request request{.arguments = {argv + 1, argv + argc}};
  CLI::App app("Times stable-fluids smoke in CUDA and GLSL, and checks it against an fp64 reference.", "plumebench");
  app.set_version_flag("--version", PLUMEBENCH_VERSION);
  app.require_subcommand(0, 1);

  CLI::App& run = *app.add_subcommand("run", "Check and time a fluid step for every combination of the axes");
  run.add_option("scenario", request.scenarios, kScenarioHelp);
  add_step_axes(run, request);

  CLI::App& solve = *app.add_subcommand("solve", "Check and time the pressure solve alone");
  add_named_axis(solve, "--problem", request.problems, "box");
  solve.add_option("--rhs", request.rhs, "The right-hand side (default: uniform noise)")->type_name("FILE.npy");
  add_solver_axes(solve, request, false);

  CLI::App& simulate = *app.add_subcommand("simulate", "Advance one configuration from its start, without timing");
  simulate.add_option("scenario", request.scenarios, kScenarioHelp)->required();
  simulate.add_option("--steps", request.steps, "Steps to take (default: the scenario's)")
      ->check(CLI::Range(0, kMaxSteps));
  add_step_axes(simulate, request);

  CLI::App& devices = *app.add_subcommand("devices", "Show each back end's device, ceilings and quirks");
  add_named_axis(devices, "--backend", request.axes.backends, "all");

  for (CLI::App* command : {&run, &solve}) {
    command->add_option("-o,--output", request.output, "Write the record here (default: a new file)")
        ->type_name("FILE.json");
    command->add_flag("--stages", request.stages, "Also time each pass on each multigrid level");
  }
  for (CLI::App* command : {&run, &solve, &simulate, &devices}) {
    command->add_flag("--require-gpu", request.require_gpu, "Exit with status 3 if there is no GPU, or GL is software");
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::ok : Exit::bad_input;
  }
  if (run) return run_command(request);
  if (solve) return solve_command(request);
  if (simulate) return simulate_command(request);
  if (devices) return devices_command(request);
  fmt::print(stderr, "{}", app.help());
  return Exit::bad_input;
}

}  // namespace

Exit run_program(int argc, char** argv) {
  try {
    return parse_and_run(argc, argv);
  } catch (const CheckFailed& error) {
    return report(fmt::format("failed: {}", error.what()), Exit::check_failed);
  } catch (const DeviceError& error) {
    return report(error.what(), Exit::no_device);
  } catch (const Unsupported& error) {
    return report(fmt::format("unsupported: {}", error.what()), Exit::bad_input);
  } catch (const TooLarge& error) {
    return report(fmt::format("the grid is too large: {}", error.what()), Exit::bad_input);
  } catch (const std::exception& error) {
    return report(error.what(), Exit::bad_input);
  }
}

}  // namespace plumebench::harness
