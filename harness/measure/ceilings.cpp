#include "harness/measure/ceilings.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/cases/nvml.hpp"
#include "harness/measure/stages.hpp"
#include "harness/measure/stopwatch.hpp"
#include "solvers/simulation.hpp"

namespace plumebench::harness {
namespace {

/// One field copied to another, over and over.
struct Copying {
  Copying(const Devices& devices, Api api, const Int3& extent) : backend(devices.make_backend({.api = api})) {
    FieldSet fields;
    const Copy copy{fields.add("from", extent, Format::fp32), fields.add("to", extent, Format::fp32)};
    backend->load(fields);
    batch = repeating(*backend, backend->prepare(copy));
    bytes = 2.0 * static_cast<double>(stored_bytes(copy.from, api == Api::cpu));
  }

  std::unique_ptr<Backend> backend;
  Batch batch;
  double bytes = 0;
};

/// The density after one step on a periodic 8 x 8 grid, with cell size and dt 1.
std::vector<double> density_after_step(const Devices& devices, const Target& target, Scenario scenario) {
  scenario.cells = {8, 8, 1};
  scenario.solver = {.method = Method::jacobi, .count = 1};
  scenario.sides.fill({.kind = SideKind::periodic});
  const auto backend = devices.make_backend(target);
  Simulation simulation(*backend, std::move(scenario));
  simulation.step();
  return simulation.state().at("density").values;
}

}  // namespace

TimingPlan timing_plan_for(const Devices& devices, Api api) {
  const std::optional<Uuid>& card = devices.all().at(api).info.uuid;
  return {.warm_up_ms = api == Api::glsl && devices.is_gpu(api) ? 150.0 : 30.0,
          .read_clock = card ? nvml::clock_of(*card) : nullptr};
}

Ceilings measure_ceilings(const Devices& devices, Api api) {
  const TimingPlan plan = timing_plan_for(devices, api);
  // Far beyond any cache, or as much as fits.
  for (int rows = devices.is_gpu(api) ? 16384 : 2048;; rows /= 2) {
    try {
      const Copying large(devices, api, {8192, rows, 1});
      const double ms = time_batches(large.batch, plan).median;
      const Copying small(devices, api, {8, 1, 1});
      return {.copy_gb_per_s = large.bytes / ms / 1e6,
              .launch_us = 1e3 * time_batches(small.batch, {.warm_up_ms = 5, .batch_ms = 1}).median};
    } catch (const TooLarge&) {
      if (rows == 1) throw;
    }
  }
}

double checked_timer_ratio(const Devices& devices, Api api) {
  const Copying copying(devices, api, {2048, 1024, 1});
  copying.batch(1);
  double ratio = 0;
  // The host may be busy with something else, so one agreement in several tries is enough.
  for (int count = 1, tries = 0; tries < 8;) {
    const Stopwatch wall;
    const double device_ms = copying.batch(count);
    const double wall_ms = wall.ms();
    ratio = device_ms / wall_ms;
    if (wall_ms < 10 && count < 1 << 20) {
      count *= 2;
    } else if (++tries; std::abs(ratio - 1) < 0.1) {
      return ratio;
    }
  }
  throw DeviceError(fmt::format("the device's timer gives {:.3g} times what a fenced wall clock does", ratio));
}

bool rounds_halves_to_nearest(const Devices& devices, const Target& target) {
  return density_after_step(devices, target,
                            {.precision = Precision::fp16,
                             .fluid = {.decay = -std::log1p(0.75 / 1024)},
                             .initial = {{"density", {{1, 1, 1}, {1.0}}}}})[0] > 1;
}

double filtered_weight(const Devices& devices, const Target& target, double weight) {
  HostField first_column{{8, 8, 1}, std::vector<double>(64)};
  for (int y = 0; y < 8; ++y) first_column.values[flat_index(first_column.extent, {0, y, 0})] = 1;
  return density_after_step(devices, target,
                            {.advection = Advection::euler,
                             .sampling = Sampling::hardware,
                             .initial = {{"density", first_column}, {"u", {{1, 1, 1}, {weight}}}}})[1];
}

}  // namespace plumebench::harness
