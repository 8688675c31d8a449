// `run` and `solve`: cases, then measurements, then one record, then its table.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/cli/commands.hpp"
#include "harness/cli/request.hpp"
#include "harness/files/dump.hpp"
#include "harness/files/output.hpp"
#include "harness/measure/bench.hpp"
#include "harness/record/table.hpp"
#include "harness/scenario/input.hpp"

namespace plumebench::harness {
namespace {

namespace fs = std::filesystem;

struct SweepRequest : Request {
  std::vector<std::string> arguments;
  std::vector<Problem> problems;
  std::string rhs;
  std::string output;
  bool stages = false;
};

template <class Value>
void default_to(std::vector<Value>& values, std::vector<Value> fallback) {
  if (values.empty()) values = std::move(fallback);
}

void check_outputs(const SweepRequest& request, const std::vector<Case>& cases) {
  std::vector<fs::path> inputs = {request.rhs};
  for (const Case& c : cases) {
    if (c.file) inputs.insert(inputs.end(), c.file->inputs.begin(), c.file->inputs.end());
  }
  require_not_an_input(request.output, inputs);
  require_writable(request.output.empty() ? "plumebench.json" : request.output);
  if (!request.dump.empty()) prepare_dump(request.dump, inputs);
}

/// The worst that happened, where a missing device outranks a failed check.
Exit worse(Exit status, const Measurement& measurement, bool backends_named) {
  if (measurement.device_failed && backends_named) return Exit::no_device;
  return std::max(status, measurement.status == Status::failed ? Exit::check_failed : Exit::ok);
}

/// The cases' figures stand without them.
void try_adding_ceilings(Json& record, const Devices& devices, Api api) {
  try {
    add_ceilings(record, api, measure_ceilings(devices, api));
  } catch (const DeviceError& error) {
    fmt::print(stderr, "plumebench: cannot measure the copy rate of {}: {}\n", spelling(api), error.what());
  }
}

Exit benchmark(const SweepRequest& request, const Devices& devices, const std::vector<Case>& cases) {
  check_outputs(request, cases);
  Json record = new_record(request.arguments, devices);
  Exit status = Exit::ok;
  std::set<Api> measured;
  {
    ProgressLine progress;
    Bench bench(devices, progress);
    for (const Case& c : cases) {
      const Api api = c.target.api;
      progress.begin(fmt::format("[{}/{}] {} {} {} {}", record["cases"].size() + 1, cases.size(), c.scenario.name,
                                 spelling(c.scenario.cells, c.scenario.dimensions), spelling(api),
                                 spelling(c.scenario.solver)));
      const std::string folder = !request.dump.empty() && cases.size() > 1 ? folder_name_of(c) : "";
      const Measurement measurement = bench.measure(c, {request.stages, fs::path(request.dump) / folder});
      if (measurement.status == Status::ok && measured.insert(api).second) try_adding_ceilings(record, devices, api);
      add_case(record, c, measurement, folder);
      status = worse(status, measurement, !request.axes.backends.empty());
    }
  }

  // The table comes first, so that a disk that has filled up meanwhile does not lose the figures.
  fmt::print("{}\n{}", format_devices(record), format_cases(record));
  static_cast<void>(std::fflush(stdout));
  const fs::path path = request.output.empty() ? new_record_path() : fs::path(request.output);
  write_atomically(path, [&](std::ostream& file) { file << to_text(record); });
  fmt::print("\nRecord: {}\n", printable(path.string()));
  if (status == Exit::ok && measured.empty()) {
    throw InputError("no case could be run: " + record["cases"].front().value("reason", ""));
  }
  return status;
}

Axes with_backends(Axes axes, const Devices& devices) {
  default_to(axes.backends, devices.present());
  return axes;
}

Exit run_command(SweepRequest request) {
  const Devices devices = open_devices(request);
  if (request.scenarios.empty()) {
    request.scenarios = {"plume"};
    const bool gpu = devices.fastest() != Api::cpu;
    default_to(request.axes.grids, gpu ? std::vector<GridChoice>{{64}, {128}} : std::vector<GridChoice>{{16}, {32}});
    default_to(request.axes.precisions, {Precision::fp16, Precision::fp32});
    default_to(request.axes.solvers,
               {parse_solver("jacobi:20"), parse_solver("gauss-seidel:40"), parse_solver("multigrid:1e-3")});
  }
  return benchmark(request, devices, step_cases(request.scenarios, with_backends(request.axes, devices)));
}

Exit solve_command(SweepRequest request) {
  const Devices devices = open_devices(request);
  if (request.rhs.empty()) default_to(request.axes.grids, {GridChoice(3, devices.fastest() == Api::cpu ? 64 : 128)});
  return benchmark(request, devices, solve_cases(request.problems, request.rhs, with_backends(request.axes, devices)));
}

SweepRequest& add_sweep_options(Command command) {
  auto& request = command.make<SweepRequest>();
  request.arguments = command.arguments();
  add_device_options(command, request, "all present");
  add_dump(command, request);
  command.option("-o,--output", request.output, "Write the record here (default: a new file)").takes("FILE.json");
  command.flag("--stages", request.stages, "Also time each pass on each multigrid level");
  return request;
}

}  // namespace

void add_benchmark_commands(Command program) {
  Command run = program.add_command("run", "Check and time a fluid step for every combination of the axes");
  SweepRequest& steps = add_sweep_options(run);
  add_scenarios(run, steps);
  add_step_axes(run, steps.axes);
  run.on_run([&steps] { return run_command(steps); });

  Command solve = program.add_command("solve", "Check and time the pressure solve alone");
  SweepRequest& solves = add_sweep_options(solve);
  add_named_axis(solve, "--problem", solves.problems, "box");
  solve.option("--rhs", solves.rhs, "The right-hand side (default: uniform noise)").takes("FILE.npy");
  add_solve_axes(solve, solves.axes);
  solve.on_run([&solves] { return solve_command(solves); });
}

}  // namespace plumebench::harness
