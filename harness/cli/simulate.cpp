// `simulate`: one configuration from its start, with no timing.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/cli/commands.hpp"
#include "harness/cli/request.hpp"
#include "harness/files/dump.hpp"
#include "harness/measure/bench.hpp"
#include "harness/measure/health.hpp"
#include "harness/record/text_table.hpp"
#include "harness/scenario/input.hpp"

namespace plumebench::harness {
namespace {

/// Software GL comes before the reference, which would ignore the precision and the sampling.
Api default_backend(const Axes& axes, const Devices& devices) {
  if (wants_textures(axes)) return Api::glsl;
  return devices.fastest() == Api::cpu ? devices.present().back() : devices.fastest();
}

void print_summary(const Case& c, const Simulation& simulation, const FlowState& flow) {
  const Scenario& scenario = c.scenario;
  std::string settings = fmt::format("{}, {}", scenario.name, spelling(scenario.cells, scenario.dimensions));
  for (const auto& [axis, value] : axes_of(c)) settings += fmt::format(", {} {}", axis, value);
  const std::vector<double>& density = flow.at("density").values;
  fmt::print("{}step {}, t = {:g}: mass {:.6g}, largest CFL {:.3g}\n", wrapped(settings), simulation.step_index(),
             simulation.step_index() * scenario.dt,
             std::reduce(density.begin(), density.end()) * std::pow(scenario.cell_size, scenario.dimensions),
             largest_cfl(scenario, flow));
  if (const Progress solves = simulation.pressure_progress(); solves.solves > 0) {
    fmt::print("pressure: {:.3g} iterations a step; {} of {} solves stalled\n",
               static_cast<double>(solves.total_iterations) / static_cast<double>(solves.solves), solves.stalled_solves,
               solves.solves);
  }
}

struct SimulateRequest : Request {
  std::optional<int> steps;
};

Exit simulate(SimulateRequest request) {
  const Devices devices = open_devices(request);
  if (request.axes.backends.empty()) request.axes.backends = {default_backend(request.axes, devices)};
  const std::vector<Case> cases = step_cases(request.scenarios, request.axes);
  if (cases.size() > 1) {
    throw InputError(
        fmt::format("simulate takes one scenario and one value on each axis, and this is {} cases", cases.size()));
  }
  const Case& c = cases.front();
  if (!request.dump.empty()) prepare_dump(request.dump, c.file->inputs);

  const auto backend = devices.make_backend(c.target);
  const std::size_t state = flow_field_count(c.scenario);
  require_host_room(devices, c, state + (request.dump.empty() ? 2 : 9), 2 * state + 8);
  Simulation simulation(*backend, c.scenario);
  const int steps = request.steps.value_or(c.scenario.steps);
  FlowState flow;
  {
    ProgressLine progress;
    progress.begin(c.scenario.name);
    flow = advance(simulation, initial_flow(*c.file, c.scenario), 0, steps,
                   [&](int step) { progress.show(fmt::format("step {} of {}", step, steps)); });
  }
  print_summary(c, simulation, flow);
  if (!request.dump.empty()) {
    dump_flow(request.dump, c.scenario, flow);
    fmt::print("Fields and density.png: {}\n", printable(request.dump));
  }
  return Exit::ok;
}

}  // namespace

void add_simulate_command(Command program) {
  Command command = program.add_command("simulate", "Advance one configuration from its start, without timing");
  auto& request = command.make<SimulateRequest>();
  add_scenarios(command, request).required();
  command.option("--steps", request.steps, "Steps to take (default: the scenario's)").within(0, kMaxSteps);
  add_device_options(command, request, "a GPU");
  add_step_axes(command, request.axes);
  add_dump(command, request);
  command.on_run([&request] { return simulate(request); });
}

}  // namespace plumebench::harness
