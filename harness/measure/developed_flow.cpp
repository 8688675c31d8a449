#include "harness/measure/developed_flow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "harness/measure/health.hpp"
#include "harness/scenario/geometry.hpp"
#include "harness/scenario/regrid.hpp"
#include "solvers/memory.hpp"

namespace plumebench::harness {
namespace {

// In cells times steps, each a few seconds of work.
constexpr double kReferenceBudget = 1 << 24;
constexpr double kGpuBudget = 4e9;
/// Of a scenario's steps, the most that are taken on the real grid after a coarser one.
constexpr double kLastShare = 0.125;

std::size_t bytes_of(const CachedFlow& cached) {
  return cached.flow.size() * cell_count(cached.key.cells) * sizeof(double);
}

double work_of(const Scenario& scenario) { return static_cast<double>(cell_count(scenario.cells)) * scenario.steps; }

/// The file's own physics and schemes on the case's grid, whatever the case's axes say.
Scenario neutral(const Case& c) {
  Scenario scenario = c.scenario;
  scenario.advection = c.file->scenario.advection;
  scenario.integrator = c.file->scenario.integrator;
  return without_shortcuts(scenario, 1e-3);
}

/// Of the same shape, with a multiple of 8 cells on its longest axis, and at least 32.
Scenario affordable(const Scenario& scenario) {
  const int longest = std::ranges::max(scenario.cells);
  const double fraction = std::pow(kReferenceBudget / work_of(scenario), 1.0 / (scenario.dimensions + 1));
  if (fraction >= 1) return scenario;
  return on_grid(scenario, {std::min(longest, std::max(static_cast<int>(longest * fraction / 8 + 0.01) * 8, 32))});
}

/// `coarse`, or if a channel has closed on it, the next of some finer grids on which none has. The last is `fine`.
Scenario with_channels_open(Scenario coarse, const Scenario& fine) {
  while (coarse.cells != fine.cells && !geometry_fault(coarse).empty()) {
    const int longest = (std::ranges::max(coarse.cells) * 9 / 64 + 1) * 8;
    coarse = longest < std::ranges::max(fine.cells) ? on_grid(fine, {longest}) : fine;
  }
  return coarse;
}

FlowState run_on(const Devices& devices, Api api, const Scenario& scenario, const FlowState& start, int first_step,
                 int last_step, const ProgressLine& progress) {
  const std::string where =
      fmt::format("{} on {} ({})", kDevelopingFlow, spelling(scenario.cells, scenario.dimensions), spelling(api));
  progress.show(where);
  const auto backend = devices.make_backend({.api = api});
  Simulation simulation(*backend, scenario);
  try {
    return advance(simulation, start, first_step, last_step,
                   [&](int step) { progress.show(fmt::format("{}, step {} of {}", where, step, last_step)); });
  } catch (const CheckFailed& error) {
    throw CheckFailed(fmt::format("{}, while {}", error.what(), where));
  }
}

}  // namespace

Scenario without_shortcuts(Scenario scenario, double tolerance) {
  scenario.sampling = Sampling::exact;
  scenario.precision = Precision::fp32;
  scenario.start = Start::warm;
  scenario.solver = converging_solver(scenario, tolerance);
  if (scenario.diffusion_solver.method == Method::spectral) scenario.diffusion_solver = {};  // the reference has none
  return scenario;
}

FlowState initial_flow(const ScenarioFile& file, const Scenario& target) {
  require_healthy(file.scenario, file.initial, 0);
  return resampled(file.initial, file.scenario.cells, target);
}

const FlowState& CachedFlow::get(const FlowKey& wanted, const std::function<FlowState()>& make) {
  if (key != wanted) {
    *this = {};
    try {
      flow = make();
    } catch (const CheckFailed& error) {
      failure = error.what();
    }
    key = wanted;
  }
  if (!failure.empty()) throw CheckFailed(failure);
  return flow;
}

FlowState DevelopedFlows::from_coarse(const ScenarioFile& file, const Scenario& cheap, const Scenario& fine, Api api,
                                      const ProgressLine& progress) {
  const Scenario coarse = with_channels_open(cheap, fine);
  // The last eighth of the scenario if it can be afforded, and in any case two steps.
  const double budget = api == Api::cpu ? kReferenceBudget / 4 : kGpuBudget;
  const double share = std::min(kLastShare, budget / work_of(fine));
  const int first_step = std::max(fine.steps - std::max(static_cast<int>(share * fine.steps), 2), 0);
  const int coarse_step = static_cast<int>(std::lround(first_step * fine.dt / coarse.dt));
  const auto finish = [&](const FlowState& start) {
    return run_on(devices_, api, fine, resampled(start, coarse.cells, fine), first_step, fine.steps, progress);
  };
  if (api != Api::cpu && coarse.cells != cheap.cells) {  // more than the reference can afford
    return finish(run_on(devices_, api, coarse, initial_flow(file, coarse), 0, coarse_step, progress));
  }
  // Every grid takes over within the last eighth, so all share the steps before it.
  const int shared_step = std::min(coarse_step, static_cast<int>(coarse.steps * (1 - kLastShare)));
  if (std::exchange(cache_.coarse_step, shared_step) != shared_step) cache_.coarse = {};
  const FlowState& shared = cache_.coarse.get({&file, coarse.cells, coarse.layout}, [&] {
    return run_on(devices_, Api::cpu, coarse, initial_flow(file, coarse), 0, shared_step, progress);
  });
  if (shared_step == coarse_step) return finish(shared);
  return finish(run_on(devices_, Api::cpu, coarse, shared, shared_step, coarse_step, progress));
}

void DevelopedFlows::release() {
  CachedFlow last = std::exchange(cache_.fine, {});
  if (!keeps_released_ || last.key.file == nullptr) return;
  released_.push_back(std::move(last));
  std::size_t bytes = 0;
  for (const CachedFlow& kept : released_) bytes += bytes_of(kept);
  for (const std::size_t room = available_host_memory() / 8; bytes > room; released_.erase(released_.begin())) {
    bytes -= bytes_of(released_.front());
  }
}

const FlowState& DevelopedFlows::at_end(const Case& c, const ProgressLine& progress) {
  if (!holds(c)) release();
  if (const auto kept = std::ranges::find(released_, FlowKey::of(c), &CachedFlow::key); kept != released_.end()) {
    cache_.fine = std::move(*kept);
    released_.erase(kept);
  }
  const ScenarioFile& file = *c.file;
  return cache_.fine.get(FlowKey::of(c), [&] {
    const Scenario fine = neutral(c);
    if (const std::string fault = geometry_fault(fine); !fault.empty()) throw Unsupported(fault);
    const Scenario coarse = affordable(fine);
    if (coarse.cells == fine.cells)
      return run_on(devices_, Api::cpu, fine, initial_flow(file, fine), 0, fine.steps, progress);
    const Api api = cache_.reference_only ? Api::cpu : devices_.fastest();
    try {
      return from_coarse(file, coarse, fine, api, progress);
    } catch (const std::runtime_error& error) {
      // The GPU's kernels have passed no gate yet. Their fault must fail their own cases, by name, and no others.
      if (api == Api::cpu) throw;
      cache_.reference_only = dynamic_cast<const DeviceError*>(&error) != nullptr;
      return from_coarse(file, coarse, fine, Api::cpu, progress);
    }
  });
}

}  // namespace plumebench::harness
