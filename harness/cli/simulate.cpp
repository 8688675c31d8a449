// `simulate`: one configuration from its start, with no timing.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/cli/commands.hpp"
#include "harness/cli/request.hpp"
#include "harness/files/dump.hpp"
#include "harness/files/output.hpp"
#include "harness/files/vti.hpp"
#include "harness/measure/bench.hpp"
#include "harness/measure/health.hpp"
#include "harness/pictures/frame_queue.hpp"
#include "harness/pictures/painter.hpp"
#include "harness/record/text_table.hpp"
#include "harness/scenario/input.hpp"

namespace plumebench::harness {
namespace {

/// Software GL comes before the reference, which would ignore the precision and the sampling.
Api default_backend(const Axes& axes, const Devices& devices) {
  if (wants_textures(axes)) return Api::glsl;
  return devices.fastest() == Api::cpu ? devices.present().back() : devices.fastest();
}

void print_summary(const Case& c, Backend& backend, const Simulation& simulation, const FlowState& flow) {
  const Scenario& scenario = c.scenario;
  std::string settings = fmt::format("{}, {}", scenario.name, spelling(scenario.cells, scenario.dimensions));
  for (const auto& [axis, value] : axes_of(c)) settings += fmt::format(", {} {}", axis, value);
  const std::vector<double>& density = flow.at("density").values;
  fmt::print("{}step {}, t = {:g}: mass {:.6g}, largest CFL {:.3g}\n", wrapped(settings), simulation.step_index(),
             simulation.step_index() * scenario.dt,
             std::reduce(density.begin(), density.end()) * std::pow(scenario.cell_size, scenario.dimensions),
             largest_cfl(scenario, flow));
  if (const Progress solves = pressure_totals(backend, simulation); solves.solves > 0) {
    fmt::print("pressure: {:.3g} iterations a solve; {} of {} solves stalled\n",
               static_cast<double>(solves.total_iterations) / static_cast<double>(solves.solves), solves.stalled_solves,
               solves.solves);
  }
}

struct SimulateRequest : Request {
  std::optional<int> steps;
  std::string frames;
  std::string vti;
  std::optional<int> every;
  std::string show = "smoke";
  std::string slice;
  Look look;
};

/// The pictures and .vti files of one run, named by their step.
class Series {
 public:
  Series(const SimulateRequest& request, const Scenario& scenario, bool on_gpu)
      : scenario_(scenario),
        frames_(request.frames),
        vti_(request.vti),
        look_(request.look),
        on_gpu_(on_gpu),
        // At most the density, three dyes and the voxels; and for each pixel three planes and the encoder's bytes.
        queue_(5 * sizeof(double) * cell_count(scenario.cells) + 32 * cell_count({look_.pixels, look_.pixels, 1})) {
    look_.quantity = parse_named<Quantity>(request.show);
    if (!request.slice.empty()) look_.slice = request.slice[0] - 'x';
    if (look_.slice && scenario.dimensions == 2) throw InputError("--slice: the scenario is 2D, and is shown whole");
    if (request.every && frames_.empty() && vti_.empty()) throw InputError("--every needs --frames or --vti");
    if (!frames_.empty()) require_writable(frames_ / "frame.png");
    if (!vti_.empty()) require_writable(vti_ / "flow.pvd");
  }

  /// While the run goes on. Reading fields back is all that it waits for, so smoke alone is read if that will do.
  void add(const Simulation& simulation) {
    const int step = simulation.step_index();
    const bool only_smoke = vti_.empty() && look_.quantity == Quantity::smoke;
    const auto flow = std::make_shared<const FlowState>(only_smoke ? simulation.smoke() : simulation.state());
    if (!only_smoke) require_healthy(scenario_, *flow, step);
    if (!frames_.empty()) {
      Sketch sketch = painter_.sketch(scenario_, flow, look_);
      // Steps on the host have no cores to spare.
      on_gpu_ ? queue_.paint_and_write(next_frame(step), std::move(sketch)) : queue_.write(next_frame(step), sketch());
    }
    add_vti(*flow, step);
  }

  void finish(const FlowState& flow, int step) {
    if (!frames_.empty()) queue_.write(next_frame(step), painter_.paint(scenario_, flow, look_));
    add_vti(flow, step);
    queue_.finish();
  }

  void print_paths() const {
    if (!frames_.empty()) {
      fmt::print("Pictures: {} in {}, with the strongest colour at {:.3g}\n", count_, printable(frames_.string()),
                 painter_.scale());
    }
    if (!vti_.empty()) fmt::print("For ParaView: {}\n", printable((vti_ / "flow.pvd").string()));
  }

 private:
  std::filesystem::path next_frame(int step) {
    ++count_;
    return frames_ / fmt::format("{}-{:06}.png", spelling(look_.quantity), step);
  }

  void add_vti(const FlowState& flow, int step) {
    if (vti_.empty()) return;
    entries_.push_back({step * scenario_.dt, fmt::format("flow-{:06}.vti", step)});
    dump_vti(vti_ / entries_.back().file_name, scenario_, flow);
    // Each time, so that a run that blows up or is stopped leaves a series that opens.
    write_pvd(vti_ / "flow.pvd", entries_);
  }

  const Scenario& scenario_;
  std::filesystem::path frames_;
  std::filesystem::path vti_;
  Look look_;
  bool on_gpu_;
  Painter painter_;
  FrameQueue queue_;
  std::vector<SeriesEntry> entries_;
  int count_ = 0;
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
  Series series(request, c.scenario, devices.is_gpu(c.target.api));
  warn_of_thin_obstacles(cases);

  const auto backend = devices.make_backend(c.target);
  const std::size_t state = flow_field_count(c.scenario);
  const bool writes = !request.dump.empty() || !request.frames.empty();
  const std::size_t scratch = !request.vti.empty() ? state + 9 : writes ? 9 : 2;
  require_host_room(devices, c, (request.every ? 2 : 1) * state + scratch, 2 * state + 8);
  Simulation simulation(*backend, c.scenario);
  const int steps = request.steps.value_or(c.scenario.steps);
  FlowState flow = initial_flow(*c.file, c.scenario);
  {
    ProgressLine progress;
    progress.begin(c.scenario.name);
    const auto show_step = [&](int step) { progress.show(fmt::format("step {} of {}", step, steps)); };
    const auto write_if_due = [&](int step) {
      if (request.every && step % *request.every == 0) series.add(simulation);
    };
    flow = advance(simulation, flow, 0, steps, show_step, write_if_due);
    show_step(steps);
    series.finish(flow, steps);
  }
  print_summary(c, *backend, simulation, flow);
  series.print_paths();
  if (!request.dump.empty()) {
    dump_flow(request.dump, c.scenario, flow);
    fmt::print("Fields and density.png: {}\n", printable(request.dump));
  }
  return Exit::ok;
}

void add_series_options(Command command, SimulateRequest& request) {
  const auto add = [&](const std::string& name, auto& value, const std::string& help) {
    return command.option(name, value, help).group("Pictures and series");
  };
  Look& look = request.look;
  const Words quantities = spellings(Quantity{});
  add("--frames", request.frames, "Write PNG pictures into this folder").takes("DIR");
  add("--vti", request.vti, "Write .vti files, and flow.pvd for ParaView, into this folder").takes("DIR");
  add("--every", request.every, "Steps from one file to the next (default: only the last step)").within(1, kMaxSteps);
  add("--show", request.show, "What the pictures show (default: smoke)").one_of({quantities.begin(), quantities.end()});
  add("--slice", request.slice, "In 3D, show the middle slice across this axis").one_of({"x", "y", "z"});
  add("--azimuth", look.camera.azimuth, "Degrees that the camera has gone round (default: 25)").within(-360.0, 360.0);
  add("--elevation", look.camera.elevation, "Degrees that it looks down (default: 14)").within(-90.0, 90.0);
  add("--pixels", look.pixels, "Along a picture's longer side (default: 512)").within(1, kMaxPixels);
  add("--scale", look.scale, "The value of the strongest colour (default: the largest so far)")
      .within(1 / kLargestNumber, kLargestNumber);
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
  add_series_options(command, request);
  command.on_run([&request] { return simulate(request); });
}

}  // namespace plumebench::harness
