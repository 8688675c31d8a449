#include "harness/measure/ceilings.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/cases/nvml.hpp"
#include "harness/measure/stages.hpp"
#include "harness/measure/stopwatch.hpp"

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

/// A periodic row of cells, of which the first holds 1, after one advection. It needs few shaders, so it is quick.
std::vector<double> carried_row(const Devices& devices, const Target& target, Format format, double shift,
                                double decay) {
  const Grid grid{2, {8, 8, 1}, {true, true, false}};
  FieldSet fields;
  const auto add = [&](std::string_view name) { return fields.add(name, grid.cells, format); };
  const Advect pass{.velocity = {.grid = grid, .staggered = false, .components = {{{add("u")}, {add("v")}}}},
                    .velocity_to = {add("u"), add("v")},
                    .scalars = {{add("density"), add("density"), decay}},
                    .cells_per_speed = shift,
                    .midpoint = false,
                    .hardware = shift != 0};
  std::vector<double> first_column(cell_count(grid.cells));
  for (int y = 0; y < grid.cells[1]; ++y) first_column[flat_index(grid.cells, {0, y, 0})] = 1;

  const auto backend = devices.make_backend(target);
  backend->load(fields);
  backend->upload(pass.velocity.components[0].field, std::vector<double>(first_column.size(), 1));
  backend->upload(pass.scalars[0].from, first_column);
  backend->time_ms(backend->prepare(pass));
  return backend->download(pass.scalars[0].to);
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
  for (int rows = devices.is_gpu(api) ? 12288 : 2048;; rows /= 2) {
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
  return carried_row(devices, target, Format::fp16, 0, 1 + 0.75 / 1024)[0] > 1;
}

double filtered_weight(const Devices& devices, const Target& target, double weight) {
  return carried_row(devices, target, Format::fp32, weight, 1)[1];
}

}  // namespace plumebench::harness
