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

/// The reference runs the scenario with a converged projection, so the flow favours no solver and no
/// precision. Where that would be slow it runs on a coarser grid, and the fastest device takes the last steps on the
/// real one, which projects the interpolated flow and lets fine detail grow.
class DevelopedFlows {
 public:
  explicit DevelopedFlows(const Devices& devices) : devices_(devices) {}

  [[nodiscard]] bool holds(const Case& c) const { return fine_.matches(*c.file, c.scenario); }
  void release() { fine_ = {}; }
  /// Valid until the next call. Throws CheckFailed if the scenario blows up.
  const FlowState& at_end(const Case& c, const ProgressLine& progress);

 private:
  struct Cached {
    const ScenarioFile* file = nullptr;
    Int3 cells = {};
    Layout layout = {};
    FlowState flow;
    std::string failure;

    [[nodiscard]] bool matches(const ScenarioFile& other, const Scenario& scenario) const {
      return file == &other && cells == scenario.cells && layout == scenario.layout;
    }
    const FlowState& get(const ScenarioFile& other, const Scenario& scenario, const std::function<FlowState()>& make);
  };

  FlowState from_coarse(const ScenarioFile& file, const Scenario& coarse, const Scenario& fine, Api api,
                        const ProgressLine& progress);

  const Devices& devices_;
  Cached coarse_;
  int coarse_step_ = 0;
  Cached fine_;
};

}  // namespace plumebench::harness
