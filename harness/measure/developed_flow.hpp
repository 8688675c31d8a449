// The flow at a scenario's end, from which every case of that scenario and grid starts.
#pragma once

#include "harness/cases/devices.hpp"
#include "harness/measure/progress_line.hpp"

namespace plumebench::harness {

/// At most: the velocity, pressure, density, temperature and any dyes.
inline std::size_t flow_field_count(const Scenario& scenario) {
  return scenario.dimensions + 3 + (carries_dyes(scenario) ? 3 : 0);
}

/// The scenario's initial fields on the grid and layout of `target`. Throws CheckFailed if one is not finite.
FlowState initial_flow(const ScenarioFile& file, const Scenario& target);

/// In fp32, with exact sampling and a projection that converges to `tolerance`.
Scenario without_shortcuts(Scenario scenario, double tolerance);

/// Begins each report of progress while a flow is being developed.
constexpr std::string_view kDevelopingFlow = "developing the flow";

struct FlowKey {
  const ScenarioFile* file = nullptr;
  Int3 cells = {};
  Layout layout = {};

  static FlowKey of(const Case& c) { return {c.file.get(), c.scenario.cells, c.scenario.layout}; }
  bool operator==(const FlowKey&) const = default;
};

struct CachedFlow {
  FlowKey key;
  FlowState flow;
  std::string failure;

  const FlowState& get(const FlowKey& wanted, const std::function<FlowState()>& make);
};

/// It refers to no device, so that it can pass from one worker process to the next.
struct FlowCache {
  CachedFlow coarse;
  int coarse_step = 0;
  CachedFlow fine;
  /// The GPU has faulted while developing this flow, and takes no further part in that.
  bool reference_only = false;
};

/// The reference runs the scenario with a converged projection, so the flow favours no solver and no
/// precision. Where that would be slow it runs on a coarser grid, and the fastest device takes the last steps on the
/// real one, which projects the interpolated flow and lets fine detail grow.
class DevelopedFlows {
 public:
  explicit DevelopedFlows(const Devices& devices) : devices_(devices) {}

  [[nodiscard]] bool holds(const Case& c) const { return cache_.fine.key == FlowKey::of(c); }
  /// Makes room for another flow.
  void release();
  /// For a search, which comes back to its grids: released flows are kept, in an eighth of the host's free memory.
  void keep_released() { keeps_released_ = true; }
  FlowCache& cache() { return cache_; }
  /// Valid until the next call. Throws CheckFailed if the scenario blows up.
  const FlowState& at_end(const Case& c, const ProgressLine& progress);

 private:
  FlowState from_coarse(const ScenarioFile& file, const Scenario& cheap, const Scenario& fine, Api api,
                        const ProgressLine& progress);

  const Devices& devices_;
  FlowCache cache_;
  bool keeps_released_ = false;
  std::vector<CachedFlow> released_;  // the oldest first
};

}  // namespace plumebench::harness
