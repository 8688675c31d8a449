// One configuration running live, which the pointer can stir.
#pragma once

#include "glsl/backend.hpp"
#include "harness/cases/case.hpp"
#include "harness/pictures/painter.hpp"
#include "solvers/simulation.hpp"

namespace plumebench::harness {

/// What the pointer did during one step. Places are shares of the picture, with y up.
struct Stroke {
  std::array<double, 2> from;
  std::array<double, 2> to;
};

class Pane {
 public:
  /// Starts from `flow` at `step`. Throws TooLarge, Unsupported or DeviceError.
  Pane(const std::shared_ptr<glsl::Context>& context, Case c, const FlowState& flow, int step);

  /// With `measure` the step also finds the divergence that it leaves, which takes the host a while.
  void step(const std::optional<Stroke>& stroke, const Look& look, bool measure);

  [[nodiscard]] Image paint(Painter& painter, Look look) const;
  /// The settings that keys change, the step's time and the divergence left.
  [[nodiscard]] std::string status() const;

  [[nodiscard]] const Case& settings() const { return case_; }
  [[nodiscard]] const Simulation& simulation() const { return *simulation_; }

 private:
  void aim_brushes(const std::optional<Stroke>& stroke, const Look& look);
  void measured_step();

  Case case_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<double> recent_ms_;
  std::optional<double> divergence_left_;
};

}  // namespace plumebench::harness
